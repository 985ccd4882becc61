"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from inkveil import Policy

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    found = re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )
    assert found
    return found


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/synth.md"])
def test_python_examples(page):
    for block in blocks(page, "python"):
        exec(block, {})


def test_the_policy_example(tmp_path):
    (path := tmp_path / "policy.toml").write_text(blocks("docs/policies.md", "toml")[0], encoding="utf-8")
    assert Policy.load(path).labels >= {"PERSON", "LOCATION", "PROJECT"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
