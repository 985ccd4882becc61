import pytest

from inkveil import InputError
from inkveil.baselines.specs import parse_systems


def test_targets_and_options():
    flair, spacy = parse_systems(["flair:spacy:en_core_web_md+bert,python=env/python,name=Two", "spacy:sm,epochs=3"])
    assert (flair.name, flair.python) == ("Two", "env/python")
    assert flair.settings().embeddings == ("spacy:en_core_web_md", "bert")
    assert (spacy.name, spacy.settings().base, spacy.settings().epochs) == ("spacy:sm,epochs=3", "sm", 3)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("presido", "Did you mean 'presidio'"),
        ("hf", "write it as hf:MODEL"),
        ("fast:x", "nothing after a colon"),
        ("fast,epochs=2", "unknown option"),
        ("crf,epochs", "epochs=VALUE"),
        ("crf,epochs=1.5", "whole number"),
        ("crf,minutes=nan", "above 0"),
        ("crf,learning-rate=1", "does not apply"),
        ("flair:gloves", "Did you mean 'glove'"),
        ("crf crf", "two systems are called"),
    ],
)
def test_a_wrong_system_is_refused_before_anything_runs(given, message):
    with pytest.raises(InputError, match=message):
        parse_systems(given.split())
