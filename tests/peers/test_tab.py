"""The parts of TAB's measures that need trained models."""

import pytest

from inkveil.evaluate import Annotation, Document, Settings, evaluate

pytestmark = pytest.mark.peer


def test_the_tagger_excuses_function_words_that_the_list_cannot_know():
    text = "She worked for the Court Of Appeal amid the Ostby protests, with Mr Holt."
    mentions = ["Court Of Appeal", "amid the Ostby", "Mr Holt", "She worked"]
    spans = [Annotation(text.index(one), text.index(one) + len(one), "ORG", "QUASI", one) for one in mentions]
    found = {"a": [(text.index(word), text.index(word) + len(word)) for word in ("Court", "Appeal", "Ostby", "Holt")]}
    recall = {
        name: evaluate([Document("a", text, tuple(spans))], found, Settings(tokenizer=name)).figure("entities.recall")
        for name in ("words", "spacy-tagger")
    }
    assert recall == {"words": 1 / 4, "spacy-tagger": 3 / 4}


def test_bert_weighs_a_guessable_false_alarm_lightly():
    from huggingface_hub import snapshot_download

    model = snapshot_download("google-bert/bert-base-uncased", allow_patterns=["*.json", "*.txt", "model.safetensors"])
    text = "The applicant Quillon was born in the north of the country."
    documents = [Document("a", text, (Annotation(14, 21, "PERSON", "DIRECT", "1"),))]
    report = evaluate(documents, {"a": [(14, 21), (44, 46)]}, Settings(weights=model))
    assert report.figure("entities.token_precision") == 0.5
    assert report.figure("entities.weighted_token_precision") > 0.9
