"""Ways to respell a value."""

import re
import unicodedata
from random import Random
from string import digits

_UNDECOMPOSED = str.maketrans(
    {"ß": "ss", "æ": "ae", "Æ": "Ae", "œ": "oe", "þ": "th", "Þ": "Th"}
    | dict(zip("øØłŁđĐðıəƏ", "oOlLdDdieE", strict=True))
)


def strip_accents(text: str) -> str:
    decomposed = unicodedata.normalize("NFD", text.translate(_UNDECOMPOSED))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", decomposed))


def slug(text: str, joiner: str = "") -> str:
    return joiner.join(re.findall("[a-z0-9]+", strip_accents(text).lower()))


def group(text: str, size: int, separator: str) -> str:
    return separator.join(text[start : start + size] for start in range(0, len(text), size))


def mistype_digit(text: str, rng: Random) -> str:
    places = [index for index, character in enumerate(text) if character in digits]
    if not places:
        return text
    place = rng.choice(places)
    return text[:place] + rng.choice(digits.replace(text[place], "")) + text[place + 1 :]
