"""Values that need no digit: names, usernames and passwords after a key, in a table, or after a cue in a sentence."""

import re
from collections.abc import Iterator
from functools import cache

from inkveil.detect.rules.cues import key_kind, read_cues, split_words
from inkveil.detect.rules.page import CUED, SHAPE, Page, fold, folded, found
from inkveil.detect.rules.urls import is_placeholder
from inkveil.span import Span

# Patterns over `Page.shape`.
_SEPARATOR = re.compile(
    r"[:=>|\t](?<=[aA\"'*.)\] ].)(?![:/=])>?[ \t*]{0,40}+(?:</[aA]{1,6}> ?|<[aA]{1,6}>){0,4}+(?=\S)"
)
_KEY_BACKWARDS = re.compile(r"[\"'*\] ]{0,40}+(?:\)[aA]{1,2}\()?(?:[aA](?:[aA_'?/.-]| (?=[aA])){0,48}+)")
_NAME_WORD = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f])++(?:['’-][^\W\d_]++)*+(?:(?<!\w\w\w\w)\.)?")
_NEXT_KEY = re.compile(r"\** ?[:=]")
_QUOTED = re.compile(
    r"\"([^\"\n]{1,200})\"|'([^'\n]{1,200})'(?!\w)|`([^`\n]{1,200})`|[“„«‘] ?([^\n“”»’]{1,200}?) ?[”“»’]"
)
_BARE = re.compile(r"(?:[^\s<\"]|<(?!/)){1,200}+")
_NEXT_PARAMETER = re.compile(r"[&;,][\w ]{1,30}=")
_FIELD_END = re.compile(r"[ *]*+(?:[\n\r|<\"',;&)}\t]|\.(?!\S)|!(?!\S)|$)|  ")
_CODE = re.compile(
    r"[A-Za-z_][\w.]*[(\[](?:[\w.,=' ]*[)\]]*)|(?:self|this|args|os|req|request|config|settings|process)\.[\w.]+"
)
_HANDLE = re.compile(r"@?\w[\w.\\-]{1,63}")
_WORD = re.compile(r"[\s:,]{1,3}([^\W\d_]++['’]?)")
_SECRETS = {"password": "password", "token": "api_key"}
_LOGINS = ("username", "username_hint")
_MOST_NAME_WORDS = 7


def keyed_values(page: Page) -> Iterator[Span]:
    """Values after `key:`, `key=`, `<key>` and `| key |`, and in the cells of a telling column."""
    for separator in _SEPARATOR.finditer(page.shape):
        at = separator.start()
        key_start = page.behind(_KEY_BACKWARDS, at, 90)
        if key_start == at or page.shape[key_start - 1 : key_start + 1] == "</":
            continue
        words = split_words(page, key_start, at)
        kind = key_kind(words) if words else ""
        if not kind or page.column(at - 1) is not None or not _is_key(page, key_start, separator):
            continue
        yield from _value(page, separator.end(), kind, page.shape[key_start] == "A" and page.shape[at] != "=")
    for start, end, kind in page.cells:
        if kind and (kind != "name" or _has_personal_neighbour(page, start, end)):
            yield from _value(page, start, kind, True, end)


def _is_key(page: Page, start: int, separator: re.Match[str]) -> bool:
    if separator[0][0] == ">":
        return page.shape.endswith("<", 0, start) or page.shape.endswith(":", 0, start)
    if separator[0][0] in "|\t":
        # Only in a row of two cells: in a longer one, the next cell is another heading.
        line_start = page.shape.rfind("\n", max(0, start - 8), start) + 1
        row = page.text[separator.end() : separator.end() + 120].partition("\n")[0].strip("| \r")
        is_first = (line_start or start < 8) and not page.shape[line_start:start].strip("| *")
        return bool(is_first) and separator[0][0] not in row and not key_kind(fold(row).split())
    return True


def _value(page: Page, start: int, kind: str, is_label: bool, cell_end: int = 0) -> Iterator[Span]:
    if kind in ("name", "name_part", "holder") or kind == "username_hint":
        name_start = start + (page.text[start] in "\"'")
        if name := _name(page, name_start, cell_end or len(page.text), kind, is_label):
            yield name
            return
    if kind in _SECRETS or kind in _LOGINS:
        yield from _credential(page, start, kind, stated=True, limit=cell_end)


def _name(page: Page, start: int, limit: int, kind: str, is_label: bool) -> Span | None:
    """The name at the start of a field: capitalised words and particles, without a title, up to the next key."""
    text = page.text
    particles, words = folded("names", "particles"), []
    position = start
    while len(words) <= _MOST_NAME_WORDS and (word := _NAME_WORD.match(text, position, min(limit, position + 60))):
        if not cell_bound(page, limit) and _NEXT_KEY.match(text, word.end()):
            break
        words.append(word)
        position = word.end() + (
            2 if text.startswith(", ", word.end()) and len(words) == 1 and word[0].isupper() else 1
        )
        if text[word.end() : position] not in (" ", ", "):
            break
    while len(words) > 1 and fold(words[0][0]) in folded("names", "titles"):
        words.pop(0)
    fills_field = bool(words and _FIELD_END.match(text, words[-1].end()))
    if not (kind == "name_part" and fills_field and len(words) <= 3 and all(word[0].islower() for word in words)):
        count = next((i for i, w in enumerate(words) if w[0].islower() and fold(w[0]) not in particles), len(words))
        fills_field, words = fills_field and count == len(words), words[:count]
        while words and words[-1][0].islower():
            words.pop()
    if not words:
        return None
    start, end = words[0].start(), words[-1].end() - (words[-1][0].endswith(".") and len(words[-1][0]) > 2)
    value = fold(text[start:end])
    if (
        value in folded("operational", "not_values")
        or _CODE.match(text, start, start + 80)
        or text.startswith(("_", "/"), end)
    ):
        return None
    if page.shape.startswith("0", end) or value.replace(" ", "") in ("firstname", "lastname", "name", "surname"):
        return None
    if kind == "name_part":
        return found(start, end, "PERSON", None, CUED, "the value of a field for a name")
    if not fills_field or (kind != "name" and len(words) < 2):
        return None
    if (
        kind == "name"
        and not cell_bound(page, limit)
        and not (is_label and len(words) > 1)
        and not _has_personal_neighbour(page, start, end)
    ):
        return None
    return found(start, end, "PERSON", None, SHAPE, "a name as the value of a field")


def cell_bound(page: Page, limit: int) -> bool:
    return limit < len(page.text) or bool(page.cells and page.cells[-1][1] == limit)


@cache
def _personal_keys() -> frozenset[str]:
    kinds = ("name_part", "birth", "age", "phone", "email", "national_id", "passport", "iban")
    return frozenset(word for word in folded("cues", *kinds) if len(word) > 2) - {"port", "cell", "mail"}


_PERSONAL_COLUMNS = frozenset(
    {"name_part", "birth", "age", "phone", "email", "national_id", "passport", "iban", "card", "personal_id"}
)


def _has_personal_neighbour(page: Page, start: int, end: int) -> bool:
    """Whether a field that is only called "name" stands among fields about a person."""
    if page.column(start) is not None:
        return not _PERSONAL_COLUMNS.isdisjoint(page.columns_near(start))
    return not _personal_keys().isdisjoint(page.words[max(0, start - 120) : end + 120].split())


@cache
def _credential_words() -> frozenset[str]:
    phrases = folded("cues", "password", "username", "username_hint")
    return frozenset(phrase.split()[-1] for phrase in phrases) - {"as", "als", "in", "id", "name"} | {"username"}


def stated_credentials(page: Page) -> Iterator[Span]:
    """Values in a sentence: "my password for the portal is …", "Benutzername …"."""
    extra = (
        frozenset({"name", "as", "als"})
        if not page.vocabulary.isdisjoint(("user", "logged", "signed", "angemeldet"))
        else frozenset()
    )
    copulas = folded("cues", "copulas") - {"s"}
    for _, end in page.occurrences(_credential_words() | extra):
        if page.shape[end : end + 1] not in (" ", ","):
            continue
        kinds = [cue.kind for cue in read_cues(page.words_before(end), 0) if cue.touching]
        kind = next((kind for kind in ("password", *_LOGINS) if kind in kinds), None)
        if not kind:
            continue
        position = end
        for skipped in range(6):
            value = (
                position
                + len(page.text[position : position + 3])
                - len(page.text[position : position + 3].lstrip(" :,"))
            )
            stated = (
                skipped > 0
                and page.words_before(position, 12)[-1:] != []
                and page.words_before(position, 12)[-1] in copulas | {"to", "auf"}
            )
            if (
                not skipped or stated or page.words_before(position, 12)[-1:] in (["now"], ["jetzt"])
            ) and value > position:
                plain_ok = stated and kind != "username_hint" and page.words_before(position, 12)[-1] in copulas
                if spans := list(_credential(page, value, kind, stated=plain_ok, in_sentence=True)):
                    yield from spans
                    break
            word = _WORD.match(page.text, position)
            if not word or kind == "username_hint" and fold(word[1]) not in copulas:
                break
            position = word.end()


def _credential(
    page: Page, start: int, kind: str, *, stated: bool, limit: int = 0, in_sentence: bool = False
) -> Iterator[Span]:
    """The username or password at `start`. A plain word counts only where it is `stated` and ends its clause."""
    text = page.text
    quoted = _QUOTED.match(text, start)
    if quoted:
        start, end = quoted.span(quoted.lastindex or 0)
    elif bare := _BARE.match(text, start, limit or len(text)):
        parameter = _NEXT_PARAMETER.search(text, start, bare.end() + 24)
        written = text[start : min(bare.end(), parameter.start() if parameter else len(text))]
        written = written.rstrip(".,;:" if kind in _SECRETS else ".,;:!?)*'").removesuffix("**")
        end = start + len(written[:-1] if written[-1:] in (")", "}", "]", "'") and written.count("(") == 0 else written)
    else:
        return
    value = text[start:end]
    if len(value) < 3 or is_placeholder(value) or "://" in value or (not quoted and _CODE.fullmatch(value)):
        return
    if kind in _LOGINS and not _HANDLE.fullmatch(value):
        return
    word = fold(value)
    is_plain = value.replace("-", "").replace("'", "").isalpha() and "aA" not in page.shape[start:end]
    if is_plain:
        if word in folded("operational", "not_values") or key_kind(word.split()) or kind == "token":
            return
        if (
            in_sentence
            and not quoted
            and word.endswith(_state_endings())
            or in_sentence
            and not quoted
            and not value.isascii()
        ):
            return
        if not quoted and not (stated and _FIELD_END.match(text, end)):
            return
    elif in_sentence and not quoted and not _looks_chosen(value, kind):
        return
    elif kind == "token" and (len(value) < 8 or "0" not in page.shape[start:end] or " " in value):
        return
    if kind in _SECRETS:
        yield found(start, end, "SECRET", _SECRETS[kind], CUED, "a value after a word for a password or key")
    else:
        yield found(start, end, "USERNAME", None, CUED, "a value after a word for a username")


@cache
def _state_endings() -> tuple[str, ...]:
    return tuple(ending for ending in folded("operational", "state_endings") if len(ending) > 1)


def _looks_chosen(value: str, kind: str) -> bool:
    """Whether a word in a sentence is unlike any ordinary word or number."""
    if len(value) < 4 or (value[0] in "([{-/" and not any(map(str.isdigit, value))):
        return False
    if kind in _LOGINS:
        return any(map(str.isalpha, value)) and bool(re.search(r"[\d_]|\w\w\.\w\w", value))
    return bool(re.search(r"\d|[!#$%&*+?@^_~=].|[a-z][A-Z]", value))
