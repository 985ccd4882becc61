import tomllib
from pathlib import Path

import pytest

import inkveil.languages
from inkveil.languages import LANGUAGES, words, words_in

ROOT = Path(inkveil.languages.__file__).parent


def layout(language):
    return {path.name: set(tomllib.loads(path.read_text("utf-8"))) for path in (ROOT / language).glob("*.toml")}


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_language_has_the_same_files_and_keys(language):
    assert layout(language) == layout("en")


def test_words_are_the_union_over_languages():
    assert {"May", "Mai", "mai", "maggio", "mayo"} <= words("dates", "months")
    assert "mayo" not in words_in("it", "dates", "months")


def test_a_misspelt_key_raises():
    with pytest.raises(KeyError):
        words("dates", "month")
