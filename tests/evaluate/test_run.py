import hashlib
import json
import random

import pytest

from inkveil import Anonymizer, InputError, Policy, Span
from inkveil.evaluate import Annotation, Document, Settings, evaluate, tally

NAME = [{"start": 0, "end": 4, "label": "PERSON"}]
GOLD = [{"id": number, "text": f"Mira {number}", "spans": NAME} for number in range(3)]
FOUND = [{"id": str(number), "spans": NAME} for number in range(3)]


def covered(data, system, **settings):
    return evaluate(data, system, Settings(resamples=0, **settings)).figure("characters.covered")


@pytest.mark.parametrize(
    "rows",
    [
        FOUND,
        FOUND[::-1],
        GOLD,
        [{"spans": [{"start": 0, "end": 4, "entity_type": "PERSON", "score": 0.5}]}] * 3,
        [{"0": [[0, 4]], "1": [[0, 4]], "2": [[0, 2], [1, 4]]}],
        [{"id": row["id"], "text": row["text"], "label": [[0, 4, "PER"]]} for row in GOLD],
    ],
)
def test_forms_of_predictions(jsonl, rows):
    assert covered(jsonl(GOLD), jsonl(rows, "found")) == 1


@pytest.mark.parametrize(
    ("rows", "cause", "kind", "left"),
    [
        (FOUND[::2], "no prediction for id '1'", "missing_prediction", 2 / 3),
        ([*FOUND, FOUND[0] | {"id": "x"}], r"line 4 \(id 'x'\): no labelled", "unknown_prediction", 1),
        ([*FOUND, FOUND[0]], r"line 4 \(id '0'\): an earlier row", "duplicate_id", 1),
        ([*FOUND[:2], {"id": 2, "spans": [[0, 70]]}], "line 3 .* outside the text", "offset_out_of_range", 1),
        ([*FOUND[:2], GOLD[2] | {"text": "Tove 2"}], "line 3 .* text differs", "different_text", 1),
        ([*FOUND[:2], {"id": 2}], "line 3 .*'spans' is missing", "unreadable_row", 2 / 3),
    ],
)
def test_faults_in_predictions(jsonl, rows, cause, kind, left):
    gold, found = jsonl(GOLD), jsonl(rows, "found")
    with pytest.raises(InputError, match=cause):
        covered(gold, found)
    report = evaluate(gold, found, Settings(lenient=True)).to_dict()
    assert (report["problems"][kind]["count"], report["characters"]["covered"]) == (1, left)


def test_repeated_ids_pair_up_in_order_when_lenient(jsonl):
    gold = jsonl([GOLD[0], {"id": 0, "text": "Hi Tove", "spans": [[3, 7, "PERSON"]]}])
    assert covered(gold, jsonl([FOUND[0], {"id": 0, "spans": [[3, 7]]}], "found"), lenient=True) == 1


def test_functions_and_mappings(jsonl):
    gold = jsonl(GOLD)
    assert covered(gold, lambda _text: [Span(0, 2, "PERSON")]) == 0.5
    with pytest.raises(InputError, match="no prediction for id '1'"):
        covered(gold, {"0": []})
    with pytest.raises(InputError, match="holds no documents"):
        covered([], {})


def test_a_sample_is_the_lowest_hashes_whatever_the_order(jsonl):
    lowest = min(GOLD, key=lambda row: hashlib.sha256(row["text"].encode()).digest())
    found = jsonl([row | {"spans": NAME if row["id"] == lowest["id"] else []} for row in GOLD], "found")
    assert covered(jsonl(GOLD), found, sample=1) == covered(jsonl(GOLD[::-1]), found, sample=1) == 1


@pytest.fixture(scope="module")
def coin_flips():
    rng = random.Random(1)
    documents = [
        Document(str(n), "Mira came", (Annotation(0, 4, "PERSON"),), ("en", "de")[n % 2], f"s{n % 4}")
        for n in range(400)
    ]
    first = {one.id: [[0, 4]] * (rng.random() < 0.5) for one in documents}
    second = {key: [[0, 4]] if int(key) < 24 else spans for key, spans in first.items()}
    return documents, first, second


def test_intervals_are_seeded_and_as_wide_as_theory_says(coin_flips):
    documents, first, _ = coin_flips
    report, again, other = (evaluate(documents, first, Settings(seed=seed)).to_dict() for seed in (0, 0, 1))
    assert json.dumps(report, allow_nan=False) == json.dumps(again)
    assert report["intervals"] != other["intervals"]
    for group, size in (
        (report, 400),
        (report["by_label"]["PERSON"], 400),
        (report["by_language"]["de"], 200),
        (report["by_source"]["s1"], 100),
    ):
        low, high = group["intervals"]["characters.covered"]
        assert group["documents"] == size
        assert low < group["characters"]["covered"] < high
        assert high - low == pytest.approx(2 * 1.96 * 0.5 / size**0.5, rel=0.15)


def test_pairing_finds_a_gain_that_separate_intervals_hide(coin_flips):
    documents, first, second = coin_flips
    report = evaluate(documents, second, against=first).to_dict()
    difference = report["comparison"]["differences"]["characters.covered"]
    assert report["intervals"]["characters.covered"][0] < report["against"]["intervals"]["characters.covered"][1]
    assert difference["value"] == pytest.approx(
        report["characters"]["covered"] - report["against"]["characters"]["covered"]
    )
    assert difference["interval"][0] > 0
    assert difference["p"] < 0.01
    same = report["comparison"]["by_language"]["de"]["differences"]["characters.excess"]
    assert same == {"value": 0, "interval": [0, 0], "p": 1}


def test_batching_changes_nothing(coin_flips, monkeypatch):
    documents, first, _ = coin_flips
    whole = evaluate(documents, first, Settings(resamples=50)).to_dict()
    monkeypatch.setattr(tally, "_BATCH_NUMBERS", 500)
    assert evaluate(documents, first, Settings(resamples=50)).to_dict() == whole


class Scripted:
    calls = 0

    def tag(self, _text, _labels, /):
        self.calls += 1
        return [Span(0, 5, "PERSON", score=0.9), Span(11, 16, "PERSON", score=0.4), Span(26, 31, "PERSON", score=0.15)]


def test_a_sweep_runs_the_model_once_and_picks_the_lowest_excess(marked):
    documents, tagger = [marked("[Zorba|PERSON] rang [Quill|PERSON] and the  Blorp")], Scripted()
    report = evaluate(documents, Anonymizer(taggers=[tagger]), Settings(resamples=0, thresholds=[0.5, 0.1, 0.2, 0.35]))
    assert tagger.calls == 1
    for point in report.to_dict()["sweep"]:
        alone = evaluate(documents, Anonymizer(Policy(threshold=point["threshold"]), taggers=[tagger]))
        assert (point["covered"], point["excess"]) == tuple(
            alone.figure(f"characters.{n}") for n in ("covered", "excess")
        )
    assert report.threshold_for(1) == 0.35


def test_predictions_are_swept_by_their_scores(jsonl):
    gold, options = jsonl(GOLD), Settings(resamples=0, thresholds=[0.2, 0.6])
    report = evaluate(gold, lambda _text: [Span(0, 2, "X", score=0.6), Span(2, 3, "X", score=0.3)], options)
    assert [point["covered"] for point in report.to_dict()["sweep"]] == [0.75, 0.5]
    assert report.threshold_for(0.8) is None
    with pytest.raises(InputError, match="needs a score"):
        evaluate(gold, jsonl(FOUND, "found"), options)


def test_the_anonymizers_policy_sets_the_scope(marked):
    documents = [marked("to [mira@example.org|EMAIL] in [Ostby|LOC]")]
    assert covered(documents, Anonymizer(tier="rules")) == 1
    assert covered(documents, Anonymizer("strict", tier="rules")) < 1


def test_overlap_with_training_data(jsonl):
    words = [f"w{number}" for number in range(90)]
    texts = ["Hello, Mira!", " ".join(words[:30]), " ".join(words[30:60]), "short"]
    training = jsonl(
        [{"text": text} for text in ("hello  mira", " ".join(["x", *words[:26]]), " ".join(words[50:]))], "train"
    )
    documents = [Document(str(number), text) for number, text in enumerate(texts)]
    report = evaluate(documents, lambda _text: [], Settings(resamples=0, training=[training]))
    assert report.to_dict()["overlap"] == [{"training": "train", "identical": 1, "near": 1}]
