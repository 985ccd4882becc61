import re
from pathlib import Path

import pytest

from inkveil.serve.presidio.entities import ENTITIES, UNSUPPORTED

pytestmark = pytest.mark.heavy

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["server.md", "presidio.md"])
def test_the_example_runs(server, page):
    (example,) = re.findall(r"^```python\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)
    exec(example.replace("http://127.0.0.1:3000", server.url), {})


def test_the_guide_names_every_entity():
    assert {*ENTITIES, *UNSUPPORTED} <= set(re.findall(r"\w+", (DOCS / "presidio.md").read_text("utf-8")))
