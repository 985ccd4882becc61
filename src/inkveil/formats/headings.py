"""What a heading or a key says about the values under it, and whether a value fits that."""

import re
from functools import lru_cache
from typing import Final

from inkveil.detect.rules.cues import heading_kind
from inkveil.detect.rules.page import fold, folded
from inkveil.formats.people import is_group

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|\d+")
_BETWEEN_NAMES = re.compile(r"[\s/&()*;+\u200b]+")
_SEVERAL = re.compile(r"[,/&+]| (?:and|und|et|e|y) ")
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
_OPERATIONAL: Final = OF_THINGS | {"product", "thing", "version", "id", "other_date", "case", "first", "last"}


@lru_cache(maxsize=4096)
def kind_of(heading: str) -> str:
    """A kind of `heading_kind`, or a list of columns.toml, or "" for a heading that says nothing."""
    if not heading or len(heading) > _LONGEST_HEADING:
        return ""
    words = fold(_HUMP.sub(" ", heading.partition("(")[0])).split()
    if not words:
        return ""
    phrase = " ".join(words)
    if phrase in folded("columns", "people"):
        return "holder"
    if phrase in folded("columns", "personal_id"):
        return "personal_id"
    if phrase in ("first", "last"):
        return phrase
    endings = {" ".join(words[start:]) for start in range(len(words))}
    if not endings.isdisjoint(folded("columns", "with_street")):
        return "with_street"
    kind = heading_kind(heading)
    if not kind and not endings.isdisjoint(folded("columns", "street")):
        owner = heading_kind(" ".join(words[:-1]))  # an e-mail or IP address
        return owner if owner in ("email", "ip") else "street"
    if kind in ("name", "name_part") or _SEVERAL.search(heading):
        return kind
    if _is_qualified(words):
        return "category"
    return kind if is_personal(kind) else _impersonal_kind(words, kind)


def _is_qualified(words: list[str]) -> bool:
    """As in "phone type", "tipo di conto" and "max age"."""
    qualifiers = folded("columns", "qualifiers")
    if words[-1] in qualifiers or (len(words) > 1 and words[0] in folded("columns", "limits")):
        return True
    return len(words) > 2 and words[0] in qualifiers and words[1] in ("of", "de", "di", "d")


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
