import pytest

from inkveil import InputError
from inkveil.train.kinds.flair_stacks import expanded


def test_presets_mix_with_other_embeddings_and_each_comes_once():
    assert expanded(["survey-1", "characters", "survey-2"]) == [
        "words:glove",
        "flair:news-forward",
        "flair:news-backward",
        "characters",
        "transformer:google-bert/bert-base-cased",
    ]


@pytest.mark.parametrize("name", ["gloves", "spacy:", "elmo:small"])
def test_an_unknown_embedding_is_refused(name):
    with pytest.raises(InputError, match="unknown embedding"):
        expanded([name])
