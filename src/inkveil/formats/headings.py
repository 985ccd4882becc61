"""What a heading or a key says about the values under it, and whether a value fits that."""

import re
from functools import cache, lru_cache
from typing import Final

from inkveil.detect.rules.cues import heading_kind
from inkveil.detect.rules.page import fold, folded
from inkveil.formats.people import is_group
from inkveil.languages import words_in

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{3})|\d+")
_BETWEEN_NAMES = re.compile(r"[\s/&()*;+\u200b]+")
_SEVERAL = re.compile(r"[,/&+]| (?:and|und|et|e|y) ")
_UMLAUT = re.compile(r"(?<=[aou])e")
_OF = ("of", "de", "del", "di", "d")
_NO_CUES = ("street", "with_street")
MAIN_WORD_FIRST: Final = ("fr", "it", "es")
_LISTED_KINDS = ("personal_id", "name_part", "birth", "phone", "username", "with_street")
_LONGEST_HEADING, _LONGEST_VALUE = 80, 120


def _code(fewest_digits: int) -> re.Pattern[str]:
    """A code may have spaces, but no word."""
    return re.compile(
        rf"(?=(?:\D*+\d){{{fewest_digits}}})(?!.* [a-zà-ÿ]{{3}})(?![A-Z][a-zà-ÿ]{{3,}} )[\w ./+#*-]{{1,42}}"
    )


_NAME = re.compile(
    r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f'’.-])*+(?:,? ++[^\W\d_](?:[^\W\d_]|[\u0300-\u036f'’.-])*+){0,6}"
)
_DATE = re.compile(r"\d\d?|(?=(?:\D*+\d){4})(?:[\d ./:,TZ+-]|[^\W\d_]{2,10}+){4,32}")
_ACCOUNT = re.compile(r"[a-z]+(?:\.[a-z]+)?\d{0,4}")
_ISO_DAY = r"(?:19|20)\d\d-[01]\d-[0-3]\d"
_PHONE = re.compile(rf"(?!{_ISO_DAY}\Z)(?=(?:\D*+\d){{6}})[+(]{{0,2}}\d[\d ()./-]{{4,26}}(?:(?:x|ext\.? ?)\d{{1,6}})?")
_SHAPES: Final[dict[str, tuple[str, re.Pattern[str]]]] = {
    "name_part": ("PERSON", _NAME),
    "email": ("EMAIL", re.compile(r"[^\s@,;<>]++@[^\s@,;<>]++")),
    "phone": ("PHONE", _PHONE),
    "iban": ("IBAN", _code(8)),
    "card": ("CARD", _code(12)),
    "account": ("ACCOUNT", _code(6)),
    "national_id": ("NATIONAL_ID", _code(4)),
    "tax_id": ("NATIONAL_ID", _code(4)),
    "passport": ("NATIONAL_ID", _code(4)),
    "licence": ("PERSONAL_ID", _code(5)),
    "plate": ("PERSONAL_ID", _code(1)),
    "personal_id": ("PERSONAL_ID", _code(1)),
    "birth": ("BIRTH_DATE", _DATE),
    "age": ("AGE", re.compile(r"(?:1[01]\d|\d\d?)(?:[.,]\d)?")),
    "username": ("USERNAME", re.compile(r"[^\s@]{2,64}")),
    "password": ("SECRET", re.compile(r"\S{3,}")),
    "pin": ("SECRET", re.compile(r"\d{3,8}")),
    "cvv": ("SECRET", re.compile(r"\d{3,4}")),
    "street": (
        "ADDRESS",
        re.compile(r"(?!.*(?:@|://|::))(?=.*[^\W\d_]{3})(?=.*[ \n]|[A-ZÀ-Þ][a-zà-ÿ]{5}).+", re.DOTALL),
    ),
    "with_street": ("ADDRESS", re.compile(r"\w[\w '’./()-]{0,60}")),
}
# Beside one of these, a field that is only called "name" is a person's.
ABOUT_A_PERSON: Final = frozenset(
    {"name_part", "birth", "age", "phone", "email", "national_id", "passport", "iban", "personal_id", "username"}
)
# Values end in such words as well: "Finance Department", "North Region".
OF_THINGS: Final = frozenset({"category", "ware", "time"})
_OPERATIONAL: Final = OF_THINGS | {"goods", "product", "thing", "version", "id", "other_date", "case", "first", "last"}


@lru_cache(maxsize=4096)
def kind_of(heading: str) -> str:
    """A kind of `heading_kind`, or a list of columns.toml, or "" for a heading that says nothing."""
    if not (words := words_of(heading)):
        return ""
    if listed := _listed_kind(words):
        return listed
    kind = heading_kind(heading) or heading_kind(_UMLAUT.sub("", heading))
    if kind in ("phone_hint", "age") and len(words) > 1 and words[-1] in ("m", "s", "t", "f"):  # a unit
        return ""
    kind = kind or _shortened_kind(words)
    if (not is_personal(kind) or kind == "holder") and _is_headed_by(words, "street") and not _is_qualified(words):
        others = {heading_kind(word) for word in words}  # an e-mail or IP address
        return next((other for other in ("email", "ip") if other in others), "street")
    if kind not in ("birth", "age") and len(words) > 2 and words[0] in ("date", "fecha", "data") and words[1] in _OF:
        return "time"
    if kind in ("name", "name_part") or _SEVERAL.search(heading):
        return kind
    if _is_qualified(words):
        return "category"
    return kind if is_personal(kind) else _impersonal_kind(words, kind)


def words_of(heading: str) -> list[str]:
    return fold(_HUMP.sub(" ", heading.partition("(")[0])).split() if len(heading) <= _LONGEST_HEADING else []


def _listed_kind(words: list[str]) -> str:
    """What columns.toml says, which outranks the cues for running text."""
    phrase = " ".join(words)
    if phrase in ("first", "last"):
        return phrase
    if kind := _whole_headings().get("".join(words)):
        return kind
    if _is_headed_by(words, "with_street"):
        return "with_street"
    if any(f" {question} " in f" {phrase} " for question in folded("columns", "age_questions")):
        return "age"
    is_dated = not folded("topics", "dates").isdisjoint(words)
    return "birth" if is_dated and not folded("columns", "birth_words").isdisjoint(words) else ""


def _shortened_kind(words: list[str]) -> str:
    """As in "pieceIdentite", "TEL_DEST" and "upd_by"."""
    if len(words) < 2:
        return ""
    if _names_a_doer(words):
        return "holder"
    if len(words) == 2 and heading_kind(words[0]) == "phone" and words[0].startswith("tel"):
        return "phone"
    return _cues_without_links().get(" ".join(words), "")


@cache
def _cues_without_links() -> dict[str, str]:
    phrases = ((phrase.split(), kind) for kind in _SHAPES if kind not in _NO_CUES for phrase in folded("cues", kind))
    return {" ".join(word for word in words if word not in _OF): kind for words, kind in sorted(phrases)}


@cache
def _whole_headings() -> dict[str, str]:
    kinds = {"people": "holder"} | {kind: kind for kind in _LISTED_KINDS}
    return {entry.replace(" ", ""): kind for key, kind in kinds.items() for entry in folded("columns", key)}


def _is_headed_by(words: list[str], key: str) -> bool:
    """As in "billing address", "AdrLine" and "adresse de livraison"."""
    endings = {" ".join(words[start:]) for start in range(len(words))}
    beginnings = {" ".join(words[:end]) for end in range(1, len(words)) if words[end] in _OF or end == len(words) - 1}
    return bool(folded("columns", key) & endings or _romance(key) & beginnings)


@cache
def _romance(key: str) -> frozenset[str]:
    return frozenset(fold(entry) for language in MAIN_WORD_FIRST for entry in words_in(language, "columns", key))


def _is_qualified(words: list[str]) -> bool:
    """As in "phone type", "tipo di conto" and "max age"."""
    qualifiers = folded("columns", "qualifiers")
    if words[-1] in qualifiers or (len(words) > 1 and words[0] in folded("columns", "limits")):
        return True
    return len(words) > 2 and words[0] in qualifiers and words[1] in _OF


def _impersonal_kind(words: list[str], kind: str) -> str:
    names = folded("cues", "name")
    subject = [word for word in words if word not in names] or words
    if " ".join(words) in folded("columns", "wares") or (
        subject != words and subject[-1] in folded("columns", "wares")
    ):
        return "ware"
    if subject[-1] in folded("columns", "categories", "qualifiers") and (subject == words or len(subject) == 1):
        return "category"
    return "time" if not kind and not folded("columns", "times").isdisjoint(words) else kind


@lru_cache(maxsize=4096)
def is_plain_heading(text: str) -> bool:
    """Whether `text` is a known heading of one word, with no room for a value."""
    return text.replace("-", "").removesuffix(".").isalpha() and text[1:].islower() and bool(kind_of(text))


def is_vague(key: str) -> bool:
    return fold(key) in folded("columns", "vague")


@lru_cache(maxsize=4096)
def is_wrapper(key: str) -> bool:
    """Such as the "S" of `{"city": {"S": "Ely"}}`."""
    return " ".join(words_of(key)) in folded("columns", "wrappers")


def is_personal(kind: str) -> bool:
    return bool(kind) and kind not in _OPERATIONAL


def label_by_heading(value: str, kind: str, neighbours: set[str]) -> str | None:
    """The label of all of `value`, where its heading's `kind`, and those of the fields around it, leave no doubt."""
    if kind == "name_part" and value[0].isalpha():  # as in "Roth (née Long)" and "Roth / Long"
        value = _BETWEEN_NAMES.sub(" ", value).strip()
    elif kind in ("name", "holder", "first", "last"):
        if not _is_named(value, kind, neighbours) or is_collective(value):
            return None
        kind = "name_part"
    if kind not in _SHAPES or len(value) > _LONGEST_VALUE or (kind == "with_street" and "street" not in neighbours):
        return None
    label, shape = _SHAPES[kind]
    return label if shape.fullmatch(value) and not _is_no_value(value, label) else None


def _is_named(value: str, kind: str, neighbours: set[str]) -> bool:
    """Such a column may also hold firms and things, so it takes more."""
    if kind == "name":
        return not neighbours.isdisjoint(ABOUT_A_PERSON) and (value[:1].isupper() or "ware" not in neighbours)
    if kind == "holder":  # under "Contact" may stand the way to make it
        return value[:1].isupper() and not (value.replace("-", "").isalpha() and _is_channel(value))
    return value[:1].isupper() and neighbours >= {"first", "last"}


def _is_channel(word: str) -> bool:
    return fold(word) in folded("cues", "phone", "email")


def is_account_name(value: str, heading: str) -> bool:
    """Such as the "kmistry" under "updated by"."""
    is_shaped = _ACCOUNT.fullmatch(value) is not None and _names_a_doer(words_of(heading))
    return is_shaped and not is_group(value) and not _is_no_value(value, "USERNAME")


def _names_a_doer(words: list[str]) -> bool:
    return " ".join(words[-2:]) in folded("columns", "doers")


def is_collective(value: str) -> bool:
    """A firm or a team."""
    return is_group(value) or not folded("operational", "company_words").isdisjoint(fold(value).split()[1:][-1:])


def is_filler(value: str) -> bool:
    return len(value) < _LONGEST_HEADING and fold(value) in folded("columns", "fillers")


def _is_no_value(value: str, label: str) -> bool:
    if value[-1].isdigit() or label == "EMAIL":
        return False
    plain = fold(value)
    if label == "PERSON":
        # Long, Strong and Root are surnames, so the list for running text is too wide here.
        return is_filler(value) or not folded("operational", "remarks").isdisjoint(plain.split())
    return not plain or plain in folded("operational", "not_values") or is_filler(value)
