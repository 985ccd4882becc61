"""Token figures against the real presidio-evaluator, on generated predictions with errors in them."""

import math
import random

import pytest

from inkveil.evaluate import Annotation, Document, Settings, evaluate, read_documents, write_documents

pytestmark = pytest.mark.peer

VALUES = {
    "PERSON": ["Mira Holt", "Dr. Tove van der Lund", "O'Quill", "Anne-Zoë de Brix"],
    "STREET_ADDRESS": ["4 Elm Street, Apt. 12\nOstby", "rue de la Forge 9", "P.O. Box 77"],
    "EMAIL_ADDRESS": ["mira.holt@example.org"],
    "PHONE_NUMBER": ["+44 (20) 7946-0123"],
    "AGE": ["51 years old", "7"],
}
FILLERS = [
    " wrote to ",
    "'s file, and ",
    " isn't at the city of ",
    ".\n\nSee  (",
    ") >> or ",
    "; ref:x",
    " last week: ",
]


def generate(seed, labels):
    rng, documents, predictions = random.Random(seed), [], {}
    for number in range(150):
        text, gold, found = "Note ", [], []
        for _ in range(rng.randint(0, 5)):
            label = rng.choice(list(VALUES))
            start, text = len(text), text + rng.choice(VALUES[label])
            gold.append(Annotation(start, end := len(text), label))
            text += rng.choice(FILLERS) + "plain words here "
            other = rng.choice(labels)
            found += rng.choice(
                [
                    [gold[-1]],
                    [gold[-1]],
                    [],
                    [Annotation(start, end, other)],
                    [Annotation(start, rng.randint(start + 1, end), label)],
                    [Annotation(rng.randint(start, end - 1), end + 6, other)],
                    [gold[-1], Annotation(len(text) - 11, len(text) - rng.randint(6, 9), other)],
                    [Annotation(start, end, label, score=0.9), Annotation(start, end, other, score=0.4)],
                ]
            )
        documents.append(Document(str(number), text, tuple(gold)))
        predictions[str(number)] = found
    return documents, predictions


def their_result(path, predictions, **options):
    from presidio_evaluator import InputSample, span_to_tag
    from presidio_evaluator.evaluation import Evaluator
    from presidio_evaluator.models import BaseModel

    class Replay(BaseModel):
        def predict(self, sample, **_):
            spans = predictions[sample.metadata["id"]]
            columns = [[getattr(span, name) for span in spans] for name in ("start", "end", "label")]
            return span_to_tag("IO", sample.full_text, *columns, [span.score or 0.5 for span in spans], sample.tokens)

        def batch_predict(self, dataset, **_):
            return [self.predict(sample) for sample in dataset]

    evaluator = Evaluator(model=Replay(), **options)
    return evaluator.calculate_score(evaluator.evaluate_all(InputSample.read_dataset_json(path)), beta=2.5)


KEPT = ["PERSON", "AGE", "STREET_ADDRESS"]


@pytest.mark.parametrize(
    ("ours", "theirs", "generic"),
    [
        ({"skip": "errors", "maps": ["none"]}, {}, []),
        ({"skip": "none", "maps": ["none"]}, {"skip_words": ["no such word"]}, ["PII", "ID"]),
        ({"skip": "errors", "maps": [{label: label for label in KEPT}]}, {"entities_to_keep": KEPT}, []),
    ],
)
def test_token_figures_are_equal(tmp_path, ours, theirs, generic):
    documents, predictions = generate(5, [*VALUES, *generic])
    write_documents(documents, path := tmp_path / "data.json", "presidio-evaluator")
    expected = their_result(path, predictions, **theirs)
    report = evaluate(path, predictions, Settings(tokenizer="spacy", beta=2.5, resamples=0, **ours)).to_dict()

    labels, matrix = report["tokens"]["confusion"].values()
    pairs = {(a, b): n for a, row in zip(labels, matrix, strict=True) for b, n in zip(labels, row, strict=True) if n}
    assert pairs == dict(expected.results)
    pii = report["tokens"]["pii"]
    assert 0.5 < pii["f_beta"] < 0.95
    assert (pii["precision"], pii["recall"], pii["f_beta"]) == pytest.approx(
        (expected.pii_precision, expected.pii_recall, expected.pii_f)
    )
    for label, recall in expected.entity_recall_dict.items():
        typed = report["by_label"][label]["tokens"]["typed"]
        figures = [math.nan if typed[name] is None else typed[name] for name in ("precision", "recall")]
        assert figures == pytest.approx([expected.entity_precision_dict[label], recall], nan_ok=True)


def test_we_read_what_it_writes(tmp_path):
    from presidio_evaluator import InputSample

    documents, _ = generate(6, list(VALUES))
    write_documents(documents, tmp_path / "ours.json", "presidio-evaluator")
    InputSample.to_json(InputSample.read_dataset_json(tmp_path / "ours.json"), tmp_path / "theirs.json")
    assert list(read_documents(tmp_path / "theirs.json")) == documents
