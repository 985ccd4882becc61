from pathlib import Path

import pytest

from inkveil import Anonymizer
from inkveil.files import mask_file, restore_file

SAMPLES = Path(__file__).parents[2] / "data" / "markup"


@pytest.fixture(scope="session")
def sample():
    return lambda name: (SAMPLES / name).read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def through(tmp_path_factory):
    """`through(anonymizer, ending, content)` is the masked file, as text if it was given as text."""
    folder = tmp_path_factory.mktemp("markup")

    def run(anonymizer, ending, content, *, restore=False, **options):
        source, target = folder / f"in.{ending}", folder / f"out.{ending}"
        source.write_bytes(content.encode() if isinstance(content, str) else content)
        (restore_file if restore else mask_file)(anonymizer, source, target, **options)
        return target.read_bytes().decode() if isinstance(content, str) else target.read_bytes()

    return run


@pytest.fixture(scope="session")
def ada(marks):
    """`ada(text)` finds Ada Roth, and puts `text` in her place."""

    def make(text="[PERSON]"):
        return Anonymizer(tier="rules", taggers=[marks((r"Ada\sRoth", "PERSON", 1.0))], operator=lambda *_: text)

    return make
