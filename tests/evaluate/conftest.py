import json
import re

import pytest

from inkveil.evaluate import Annotation, Document


@pytest.fixture(scope="session")
def marked():
    """Build a document from text such as "Ask [Mira Holt|PERSON|DIRECT|e1|annotator]."."""

    def build(source_text, identity="a", **about):
        text, spans = "", []
        for number, piece in enumerate(re.split(r"\[([^][]*\|[^][]*)\]", source_text)):
            value, *fields = piece.split("|") if number % 2 else (piece,)
            if fields:
                spans.append(Annotation(len(text), len(text) + len(value), *fields))
            text += value
        return Document(identity, text, tuple(spans), **about)

    return build


@pytest.fixture(scope="session")
def score(marked):
    """Score one marked text against another, and give the report's content."""
    from inkveil.evaluate import Settings, evaluate

    def run(gold, predicted, source="unknown", **settings):
        document, guess = marked(gold, source=source), marked(predicted)
        assert document.text == guess.text
        return evaluate([document], {"a": guess.spans}, Settings(resamples=0, **settings)).to_dict()

    return run


@pytest.fixture
def jsonl(tmp_path):
    def write(rows, name="data.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return tmp_path / name

    return write
