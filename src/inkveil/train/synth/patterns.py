r"""The small pattern language of the files in `data/`.

A table's value is a list of patterns, separated by `|` or a line end. In a pattern `#` is a digit, `%` a digit other
than zero, `@` a capital, `*` a capital or digit, `[a;b]` one of the options, `<key>` another list, `¶` a line break,
and `\` keeps the next character as it is.
"""

import re
import tomllib
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.resources import files
from random import Random
from string import ascii_uppercase, digits
from typing import Any

Table = dict[str, tuple[str, ...]]

_ALPHABETS = {"#": digits, "%": digits[1:], "@": ascii_uppercase, "*": ascii_uppercase + digits * 2, "¶": "\n"}
_TOKEN = re.compile(r"\\.|[#%@*¶]|\[[^\]]*\]|<[\w.]+>")


@cache
def load_tables(name: str) -> dict[str, Table]:
    source = files("inkveil.train.synth").joinpath("data", f"{name}.toml").read_text(encoding="utf-8")
    return {
        section: {key: tuple(re.split(r"\||\n", value.strip())) for key, value in table.items()}
        for section, table in tomllib.loads(source).items()
    }


def expand(pattern: str, rng: Random, lookup: Callable[[str], str] = str) -> str:
    def fill(match: re.Match[str]) -> str:
        token = match[0]
        if token in _ALPHABETS:
            return rng.choice(_ALPHABETS[token])
        if token[0] == "[":
            return expand(rng.choice(token[1:-1].split(";")), rng, lookup)
        return lookup(token[1:-1]) if token[0] == "<" else token[1]

    return _TOKEN.sub(fill, pattern)


def draw_characters(rng: Random, alphabet: str, length: int) -> str:
    return "".join(rng.choices(alphabet, k=length))


def faker_provider(topic: str, locale: str) -> Any:
    return import_module(f"faker.providers.{topic}.{locale}").Provider


@cache
def faker_list(topic: str, locale: str, attribute: str) -> tuple[str, ...]:
    """Read one of Faker's lists without its weights, sorted because some are built from sets."""
    entries = getattr(faker_provider(topic, locale), attribute, ())
    if not isinstance(entries, tuple | list | dict):
        return ()
    if isinstance(entries, dict):
        # A dictionary maps either names to weights or codes to names.
        entries = [value if isinstance(value, str) else key for key, value in entries.items()]
    words = (entry if isinstance(entry, str) else str(entry[1]) for entry in entries)
    return tuple(sorted({word.strip() for word in words} - {""}))
