"""Telephone numbers in national and international spellings."""

import re
from functools import cache
from random import Random
from string import digits

import phonenumbers
from phonenumbers import PhoneNumberFormat, PhoneNumberType

from inkveil.train.synth.patterns import draw_characters, expand

_AMERICAN = "[(%##) ;(%##);%##-;%##-;+1-%##-;001-%##-;1-%##-;+1 (%##) ]%##-####", "%##.%##.####", "+1 %## %## ####"


@cache
def _layouts(country: str) -> list[tuple[str, str]]:
    """The national and international spelling of the country's sample numbers."""
    kinds = (PhoneNumberType.MOBILE, PhoneNumberType.FIXED_LINE)
    samples = filter(None, (phonenumbers.example_number_for_type(country, kind) for kind in kinds))
    return [
        (
            phonenumbers.format_number(sample, PhoneNumberFormat.NATIONAL),
            phonenumbers.format_number(sample, PhoneNumberFormat.INTERNATIONAL),
        )
        for sample in samples
    ]


def _redraw(layout: str, keep: int, rng: Random) -> str:
    return layout[:keep] + re.sub(r"\d", lambda _: rng.choice(digits), layout[keep:])


def _respace(number: str, rng: Random) -> str:
    blocks = re.findall(r"\d+", number)
    style = rng.random()
    if style < 0.45 or len(blocks) < 2:
        return number
    if style < 0.7:
        return rng.choice(("", "", "-", ".", " ")).join(blocks)
    area, rest = blocks[0], "".join(blocks[1:])
    if style > 0.85:
        size, separator = rng.choice((2, 2, 3, 4)), rng.choice("   -")
        rest = separator.join(re.findall(rf"\d{{{size}}}(?:\d$)?|\d+", rest))
    return rng.choice(("{} {}", "{} {}", "{}/{}", "{} / {}", "({}) {}", "{}-{}", "{} - {}")).format(area, rest)


def draw_phone(country: str, rng: Random) -> str:
    if rng.random() < 0.06:
        country = rng.choice(sorted(phonenumbers.SUPPORTED_REGIONS))
    if country in ("US", "CA") or not _layouts(country):
        return expand(rng.choice((_AMERICAN[0], *_AMERICAN, "%#########")), rng)
    national, international = rng.choice(_layouts(country))
    if country in ("DE", "AT") and rng.random() < 0.5:
        national = expand("0%#[;#;##] ", rng) + draw_characters(rng, digits, rng.randint(5, 8))
        international = f"{international[:3]} {national[1:]}"
    if rng.random() < 0.55:
        return _respace(_redraw(national, 2 if national[0] in "0(" else 1, rng), rng)
    code, _, rest = international[1:].partition(" ")
    rest = _respace(_redraw(rest, 1, rng), rng)
    prefixes = ("+{} ", "+{} ", "+{} ", "+{}", "+{}-", "00{} ", "(+{}) ", "+{} (0)", "+{} (0) ")
    return (f"+{code}" if rest.isdigit() else rng.choice(prefixes).format(code)) + rest
