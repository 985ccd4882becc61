"""Word lists for the five languages. Every language folder holds the same TOML files, with the same keys."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Final

LANGUAGES: Final = ("en", "de", "fr", "it", "es")


@cache
def _table(language: str, file: str) -> dict[str, list[str]]:
    path = Path(__file__).parent / language / f"{file.removesuffix('.toml')}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def words_in(language: str, file: str, key: str) -> frozenset[str]:
    """One language's share of `words`, for words that mean something else in another language."""
    return frozenset(_table(language, file)[key])


@cache
def words(file: str, key: str) -> frozenset[str]:
    """The entries of the list `key` in `file` (such as "cues"), over all languages and spelt as they are there.

    A language that lacks the file or the key raises, so that a misspelt key cannot switch a rule off.
    """
    return frozenset(word for language in LANGUAGES for word in _table(language, file)[key])
