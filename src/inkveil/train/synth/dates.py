"""Dates and times in the formats of each language."""

from datetime import date
from random import Random

from inkveil.train.synth.patterns import Table, expand

BIRTH_YEARS = (1925, 2020)


def draw_date(words: Table, rng: Random, years: tuple[int, int], formats: str = "date_formats") -> str:
    day = date.fromordinal(rng.randint(date(years[0], 1, 1).toordinal(), date(years[1], 12, 31).toordinal()))
    month = words["months"][day.month - 1]
    suffix = "th" if 10 < day.day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    return expand(rng.choice(words[formats]), rng).format(
        d=day.day,
        dd=f"{day.day:02}",
        th=suffix,
        er="er" if day.day == 1 else "",
        m=day.month,
        mm=f"{day.month:02}",
        month=month,
        mon=month[:3],
        MON=month[:3].upper(),
        y=day.year,
        yy=f"{day.year % 100:02}",
        clock=f"{rng.randrange(24):02}:{rng.randrange(60):02}",
        s=f"{rng.randrange(60):02}",
    )
