"""Fake dates, ages and amounts: near the truth, and in the same form."""

import re
from datetime import date
from functools import cache

from inkveil.languages import words
from inkveil.replace.dates import WrittenDate
from inkveil.replace.fake.issuer import Form
from inkveil.replace.fake.numbers import same_shape
from inkveil.replace.keys import Draw
from inkveil.replace.one_way import read_age
from inkveil.replace.spelling import fold

_LETTERS = re.compile(r"[^\W\d_]+")
_ADULT = 18


def day(written: WrittenDate) -> Form:
    def draw(choices: Draw, attempt: int) -> str | None:
        moved = written.moved(choices.offset(31, 730 + 100 * attempt))
        return written.outline(moved) if moved else None

    def write(core: str) -> str:
        year, month, number = core.split("-")
        return written.write(date(int(year or 2000), int(month or 7), int(number or 15)))

    return Form("date", written.outline(written.day), draw, write)


def age(written: str) -> Form | None:
    if (parts := read_age(written)) is None:
        return None
    before, years, after = parts

    def draw(choices: Draw, attempt: int) -> str | None:
        """A child stays a child, and the unit stays in the plural."""
        other = years + choices.offset(1, 3 + attempt // 3)
        return f"age {other}" if other > 1 and (other < _ADULT) == (years < _ADULT) else None

    return Form("AGE", f"age {years}", draw, lambda core: f"{before}{core.split()[1]}{after}")


def quantity(written: str) -> Form | None:
    figures = "".join(filter(str.isdigit, written))
    if not figures or not _unit_words().issuperset(_LETTERS.findall(fold(written))):
        return None

    def write(core: str) -> str:
        supply = iter(core)
        return "".join(next(supply) if each.isdigit() else each for each in written)

    return Form("QUANTITY", figures, lambda draw, _: same_shape(draw, figures), write)


@cache
def _unit_words() -> frozenset[str]:
    phrases = (each for key in ("magnitudes", "currencies", "percent", "units") for each in words("numbers", key))
    return frozenset(_LETTERS.findall(fold(" ".join(phrases)))) | {"eur", "usd", "gbp", "chf"}
