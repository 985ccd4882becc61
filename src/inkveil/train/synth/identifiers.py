"""Numbers with checksums, and codes of arbitrary shape."""

import re
from importlib import import_module
from random import Random
from string import ascii_uppercase, digits

from stdnum import iban, luhn

from inkveil.train.synth.patterns import draw_characters, expand, load_tables
from inkveil.train.synth.spelling import group, mistype_digit

_MISTYPED = 0.2


def _with_checksum(number: str, scheme: str) -> str:
    """Try each ending in place of the `?` marks, which spares knowing how every country computes them."""
    is_valid = import_module(f"stdnum.{scheme}").is_valid
    width = number.count("?")
    endings = [f"{n:02}" for n in range(100)] if width == 2 else list(digits + ascii_uppercase)
    candidates = (number.replace("?" * width, ending) for ending in endings)
    return next((each for each in candidates if is_valid(each.replace(".", ""))), number.replace("?", "7"))


def _german_tax_digits(rng: Random) -> str:
    """Ten digits of which exactly one comes twice, which no pattern can say."""
    chosen = rng.sample(digits, 9)
    chosen.insert(rng.randint(1, 9), rng.choice(chosen))
    number = "".join(chosen)
    return f"{number[:2]} {group(number[2:], 3, ' ')}"


def draw_national_id(pattern: str, rng: Random) -> str:
    """Fill a pattern, which may start with the name of the stdnum module that checks it and a colon."""
    scheme, _, shape = pattern.rpartition(":")
    number = expand(shape, rng, lambda _: _german_tax_digits(rng))
    if scheme:
        number = _with_checksum(number, scheme)
        if rng.random() < _MISTYPED:
            number = mistype_digit(number, rng)
    if rng.random() < 0.45:
        return re.sub("[ .-]", rng.choice(("", "", "", " ", "-", ".")), number)
    return number


def draw_iban(country: str, rng: Random) -> str:
    shapes = load_tables("identifiers")["iban"]
    if country not in shapes or rng.random() < 0.15:
        country = rng.choice(list(shapes))
    account = expand(rng.choice(shapes[country]), rng)
    number = country + str(iban.calc_check_digits(f"{country}00{account}")) + account
    if rng.random() < _MISTYPED:
        number = mistype_digit(number, rng)
    return group(number, 4, rng.choices(("", " ", "-"), (10, 10, 1))[0])


def draw_card(rng: Random) -> str:
    number = expand(rng.choice(load_tables("identifiers")["card"]["number"]), rng)
    number += luhn.calc_check_digit(number) if rng.random() > _MISTYPED else rng.choice(digits)
    separator = rng.choice(("", "", " ", " ", "-"))
    if len(number) in (14, 15):
        return separator.join((number[:4], number[4:10], number[10:]))
    return group(number, 4, separator)


def draw_code(kind: str, rng: Random) -> str:
    """Draw a code whose shape says nothing of its kind, so that a model has to read the words around it."""
    if rng.random() < 0.22:
        return draw_characters(rng, digits, rng.randint(5, 12))
    separator = rng.choice(("", "", "", "-", "-", "-", "-", " ", "/", ".", "_"))
    prefixes = load_tables("identifiers")["prefixes"].get(kind)
    blocks = []
    if prefixes and rng.random() < 0.3:
        blocks.append(rng.choice(prefixes))
    elif rng.random() < 0.65:
        blocks.append(draw_characters(rng, ascii_uppercase, rng.randint(1, 4)))
    if rng.random() < 0.12:
        blocks.append(str(rng.randint(1995, 2030)))
    count = rng.choice((1, 1, 1, 2, 2, 3))
    for _ in range(count):
        alphabet = digits if rng.random() < 0.75 else digits * 2 + ascii_uppercase
        blocks.append(draw_characters(rng, alphabet, rng.randint(*((5, 10), (3, 6), (2, 4))[count - 1])))
    if rng.random() < 0.18:
        blocks.append(draw_characters(rng, ascii_uppercase, rng.randint(1, 2)))
    code = separator.join(blocks)
    return code.lower() if rng.random() < 0.05 else code
