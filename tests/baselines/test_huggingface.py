import json

import pytest

from inkveil import InputError
from inkveil.baselines.finders.huggingface import classifier

pytestmark = pytest.mark.heavy


def test_a_token_classifier_reads_short_texts_and_those_beyond_its_window():
    finder = classifier("dslim/bert-base-NER", threads=1)
    texts = ["It rained. " * 175 + "Then Mira Holt left.", "\ud800 We flew to Lisbon.", "Nothing here."]
    found = [
        [(text[s.start : s.end], s.label) for s in one] for text, one in zip(texts, finder.find(texts), strict=True)
    ]
    assert found == [[("Mira Holt", "PER")], [("Lisbon", "LOC")], []]
    assert finder.labels == {"PER", "LOC", "ORG", "MISC"}
    assert finder.size > 4e8


def test_a_bare_encoder_is_refused(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bert", "architectures": ["BertForMaskedLM"]}))
    with pytest.raises(InputError, match="not a token classifier"):
        classifier(str(tmp_path), threads=1)
