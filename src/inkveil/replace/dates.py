"""Read a written date, and write another in exactly its form."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from inkveil.languages import LANGUAGES
from inkveil.replace.lexicon import known, pool
from inkveil.replace.spelling import fold, legible

_TIME = re.compile(r"(?:[Tt]|,? )\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:Z| ?[+-]\d\d:?\d\d| ?[AaPp][Mm])?$")
_PIECE = re.compile(r"([0-9]+)((?:st|nd|rd|th|er)(?![^\W\d_]))?|[^\W\d_]+|\d", re.IGNORECASE)
_LONGEST = 80
_ROLES = {"d": "day", "m": "month", "y": "year"}
# Two-digit years from here on are in the twentieth century.
_PIVOT = 30


class _Field(NamedTuple):
    start: int
    end: int
    role: str
    # For a word: the list it is from, in which language, and whether in short.
    style: tuple[str, str, bool] | None = None
    ending: str = ""


@dataclass(frozen=True, repr=False)
class WrittenDate:
    """`day` is filled in with the middle of the month, the middle of the year or a leap year, where a part lacks."""

    text: str
    fields: tuple[_Field, ...]
    day: date
    weekday: int

    def has(self, role: str) -> bool:
        return any(field.role == role for field in self.fields)

    def moved(self, days: int) -> date | None:
        """A year alone moves by at least one."""
        if not self.has("month") and abs(days) < 366:
            days = 366 if days > 0 else -366
        try:
            return self.day + timedelta(days)
        except OverflowError:
            return None

    def outline(self, day: date) -> str:
        """`day` in ISO form, with only the parts that this date has."""
        parts = zip(("year", "month", "day"), day.isoformat().split("-"), strict=True)
        return "-".join(part if self.has(role) else "" for role, part in parts)

    def write(self, day: date) -> str:
        figures = [self.text[f.start : f.end] for f in self.fields if f.role in ("day", "month") and not f.style]
        # Nothing in "12/11/1990" or "12 May" says whether a zero would lead; figures alone mostly have one.
        padded = any(each[0] == "0" for each in figures) or (len(figures) == 2 and min(map(len, figures)) == 2)
        text, weekday = self.text, (self.weekday - 1 + (day - self.day).days) % 7 + 1
        for field in sorted(self.fields, reverse=True):
            old = text[field.start : field.end]
            number = weekday if field.role == "weekday" else getattr(day, field.role)
            text = text[: field.start] + _written(field, old, number, padded=padded) + text[field.end :]
        return text


def _written(field: _Field, old: str, number: int, *, padded: bool) -> str:
    if field.style:
        key, language, short = field.style
        word = pool(language, key)[number - 1].split()[1 + short]
        return word.upper() if old.isupper() else word.lower() if old.islower() else word.capitalize()
    if field.role == "year":
        return f"{number:04}"[-len(old) :]
    if field.ending.lower() == "er":
        return f"{number}{field.ending if number == 1 else ''}"
    if field.ending:
        ending = "th" if number in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        return f"{number}{ending.upper() if field.ending.isupper() else ending}"
    return f"{number:02}" if padded else str(number)


@cache
def _calendar_words(language: str) -> dict[str, tuple[str, int, tuple[str, str, bool]]]:
    """Months win over weekdays, and `language` over the others."""
    table: dict[str, tuple[str, int, tuple[str, str, bool]]] = {}
    for role in ("month", "weekday"):
        for code in (language, *LANGUAGES):
            for number, *spellings in map(str.split, pool(code, f"{role}s")):
                for place, spelling in enumerate(spellings):
                    short = place == 1 or (place > 1 and len(spelling) < 5)
                    table.setdefault(fold(spelling), (role, int(number), (f"{role}s", code, short)))
    return table


def read_date(value: str, language: str, *, day_first: bool) -> WrittenDate | None:
    """None unless every word and figure is understood, since the rest would be written out in clear."""
    text = legible(value)
    if len(text) > _LONGEST:
        return None
    fields, figures, values = [], [], {}
    for piece in _PIECE.finditer(_TIME.sub("", text)):
        word = fold(piece[0])
        if piece[1]:
            figures.append(_Field(*piece.span(), "", None, piece[2] or ""))
        elif word in known("date_words") or piece[0] == "o":
            continue
        elif (entry := _calendar_words(language).get(word)) and entry[0] not in values:
            fields.append(_Field(*piece.span(), entry[0], entry[2]))
            values[entry[0]] = entry[1]
        else:
            return None
    day_first = day_first or ("." in text and "/" not in text)
    for reading in _readings(figures, named_month="month" in values, day_first=day_first):
        numbers = values | {field.role: _number(text, field) for field in reading}
        try:
            day = date(numbers.get("year", 2000), numbers.get("month", 7), numbers.get("day", 15))
        except ValueError:
            continue
        return WrittenDate(text, (*fields, *reading), day, values.get("weekday", 1))
    return None


def _number(text: str, field: _Field) -> int:
    digits = text[field.start : field.end - len(field.ending)]
    if field.role == "year" and len(digits) == 2:
        return int(digits) + (1900 if int(digits) >= _PIVOT else 2000)
    return int(digits)


def _readings(figures: list[_Field], *, named_month: bool, day_first: bool) -> list[list[_Field]]:
    """The ways to give each figure a role, the likeliest first."""
    pairs = ["dm", "md"] if day_first else ["md", "dm"]
    widths = [figure.end - figure.start - len(figure.ending) for figure in figures]
    if named_month:
        orders = ["d", "y", "dy", "yd", *([] if figures else [""])]
    elif widths in ([8], [6]):
        year = widths[0] - 4
        return [_cut(figures[0].start, order, year) for order in (*(f"{pair}y" for pair in pairs), "ymd")]
    else:
        orders = [*(f"{pair}y" for pair in pairs), "ymd", *pairs, "my", "ym", *(["y"] if widths == [4] else [])]
    return [
        [figure._replace(role=_ROLES[letter]) for figure, letter in zip(figures, order, strict=True)]
        for order in orders
        if len(order) == len(figures)
        and all(width in ((2, 4) if letter == "y" else (1, 2)) for width, letter in zip(widths, order, strict=True))
    ]


def _cut(start: int, order: str, year_width: int) -> list[_Field]:
    fields = []
    for letter in order:
        end = start + (year_width if letter == "y" else 2)
        fields.append(_Field(start, end, _ROLES[letter]))
        start = end
    return fields
