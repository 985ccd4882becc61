import math
from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkveil.evaluate import Annotation, Document, Settings, evaluate

GREETING = "Our host is [Mira Holt|PERSON]. We meet in [Norway|LOCATION]."


@pytest.mark.parametrize(("skip", "plain"), [("always", 6), ("none", 8), ("errors", 8)])
def test_the_skip_rule_decides_whether_full_stops_count(score, skip, plain):
    assert score(GREETING, GREETING, skip=skip)["tokens"]["confusion"] == {
        "labels": ["LOCATION", "PERSON", "O"],
        "matrix": [[1, 0, 0], [0, 2, 0], [0, 0, plain]],
    }


def test_skipping_errors_forgives_only_skip_words(score):
    gold, predicted = "[4 Elm Street|ADDRESS]", "4 [Elm|ADDRESS] Street"
    assert score(gold, predicted)["tokens"]["pii"]["recall"] == pytest.approx(1 / 3)
    assert score(gold, predicted, skip="errors")["tokens"]["pii"]["recall"] == 1 / 2


def test_tokens_by_type_and_as_a_whole(score):
    report = score(GREETING, "Our [host|PERSON] is [Mira|PERSON] Holt. [We|ORG] meet in [Norway|PERSON].", beta=2)
    assert report["tokens"]["pii"] == pytest.approx({"precision": 1 / 2, "recall": 2 / 3, "f1": 4 / 7, "f_beta": 5 / 8})
    person = report["by_label"]["PERSON"]["tokens"]["typed"]
    assert (person["precision"], person["recall"]) == pytest.approx((1 / 3, 1 / 2))
    assert report["by_label"]["LOCATION"]["tokens"]["typed"]["precision"] is None


def test_a_generic_label_and_a_span_inside_a_token(score):
    assert score("ref[4417|CODE]x [Mira|PERSON]", "[ref4417x|PII] M[ir|PERSON]a")["tokens"]["typed"]["f1"] == 1


def test_kinds_of_span_match(score):
    spans = score(
        "[aaaa|X] [bbbb|X] [cccccccccc|X] [dd|X] [dd|X] [eeee|X] [ffff|X] gggg",
        "[aaaa|X] [bbbb|Y] [ccccccccc|X]c [dd dd|X] [e|X]eee ffff [gggg|X]",
    )["spans"]
    found = {
        match: (spans[match]["precision"] * 6, spans[match]["recall"] * 7)
        for match in spans
        if isinstance(spans[match], dict)
    }
    assert found == {"exact": (1, 1), "boundary": (2, 2), "iou": (3, 3), "contained": (3, 4), "partial": (5, 6)}
    assert spans["mean_iou"] == pytest.approx((1 + 1 + 0.9 + 0.4 + 0.4 + 0.25) / 7)


def test_an_entity_is_protected_only_when_every_mention_is(score):
    entities = score(
        "[Mira Holt|PERSON|DIRECT|1] of [Bank of Ostby|ORG|QUASI|2], [Holt|PERSON|QUASI|1], [it|ORG|NO_MASK|2]",
        "[Mira Holt|PII] of [Bank|PII] of [Ostby|PII], Holt, it",
    )["entities"]
    assert (entities["recall"], entities["direct_recall"], entities["quasi_recall"]) == (0.5, 0, 1)
    assert (entities["mention_recall"], entities["token_recall"]) == (2 / 4, 5 / 7)


@pytest.mark.parametrize(
    ("left", "protected"), [("Mr. ", 1), ("the (", 1), ("Dr ", 0), ("A. ", 0), ("An ", 0), ("\n", 0), ("of4 ", 0)]
)
def test_what_may_stay_visible_in_a_mention(score, left, protected):
    assert score(f"[{left}Holt|PERSON]", f"{left}[Holt|PERSON]")["entities"]["recall"] == protected


def test_mentions_without_ids_are_one_entity_when_spelt_alike(score):
    entities = score("[Holt|PERSON] [HOLT|PERSON] [Lund|PERSON]", "[Holt|X] HOLT [Lund|X]")["entities"]
    assert (entities["direct"], entities["recall"]) == (2, 0.5)


def test_each_annotator_votes_and_weights_scale_the_votes():
    spans = (
        Annotation(0, 9, "PERSON", "DIRECT", "1", "x"),
        Annotation(0, 4, "PERSON", "DIRECT", "2", "y"),
        Annotation(5, 9, "PERSON", "DIRECT", "3", "y"),
        Annotation(10, 15, "LOC", "QUASI", "4", "x"),
        Annotation(10, 15, "LOC", "NO_MASK", "5", "y"),
    )
    lengths = Settings(resamples=0, weights=lambda _text, ranges: [end - start for start, end in ranges])
    report = evaluate([Document("a", "Mira Holt Ostby go", spans)], {"a": [[0, 9], [10, 15], [16, 18]]}, lengths)
    entities = report.to_dict()["entities"]
    assert (entities["token_precision"], entities["mention_precision"]) == (5 / 8, 2 / 6)
    assert entities["weighted_token_precision"] == (8 + 8 + 5) / (2 * 15)
    assert entities["weighted_mention_precision"] == (9 + 5) / (2 * 16)


@pytest.mark.heavy
def test_bert_weights_are_the_surprise_of_the_hardest_piece(tmp_path):
    import torch
    import transformers

    from inkveil import InputError
    from inkveil.evaluate.weighting import BertWeighting

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "go", "mi", "##ra"]
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    model = transformers.BertForMaskedLM(transformers.BertConfig(vocab_size=8, **sizes))
    chances = torch.tensor([0.05, 0.05, 0.05, 0.05, 0.05, 0.5, 0.2, 0.05])
    with torch.no_grad():  # With no embeddings, the output bias alone gives the probabilities.
        model.get_input_embeddings().weight.zero_()
        model.cls.predictions.bias.copy_(chances.log())
    model.save_pretrained(tmp_path)
    (tmp_path / "vocab.txt").write_text("\n".join(pieces))
    weights = BertWeighting(str(tmp_path))("go " * 150 + "Mira", [(0, 2), (2, 3), (450, 454)])
    assert weights == pytest.approx([-math.log(0.5), 0, -math.log(0.05)], abs=1e-4)
    with pytest.raises(InputError, match="downloads nothing"):
        BertWeighting(str(tmp_path / "absent"))


def test_a_leading_title_is_not_personal(score):
    characters = score("[Prof. Dr Holt|PERSON] came", "Prof. Dr [Holt|PERSON] came")["characters"]
    assert (characters["covered"], characters["exposed"], characters["personal"]) == (1, 0, 4)


@st.composite
def runs(draw):
    text = draw(st.text("ab1 .é\n", min_size=1, max_size=25))
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = st.lists(st.builds(lambda edge, label: Annotation(*edge, label), edges, st.sampled_from("XYZ")), max_size=5)
    return text, draw(spans), draw(spans)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(runs())
def test_characters_and_spans_equal_their_definitions_on_sets(run):
    text, gold, predicted = run
    options = Settings(resamples=0, scope={"*": {"direct": ["X", "Y"]}})
    unknown = [Annotation(span.start, span.end, span.label.replace("Z", "W")) for span in predicted]
    report = evaluate([Document("a", text, tuple(gold))], {"a": unknown}, options)

    def positions(spans):
        return {index for span in spans for index in range(span.start, span.end)}

    def share(part, whole):
        return len(part & whole) / len(whole) if whole else None

    wanted = {span for span in gold if span.label != "Z"}
    letters, masked = {index for index, sign in enumerate(text) if sign.isalnum()}, positions(predicted)
    personal = positions(wanted) & letters
    touched = {span for span in wanted if positions([span]) & masked}
    held = {span for span in wanted if any(positions([span]) <= positions([one]) for one in predicted)}
    expected = {
        "characters.covered": share(masked, personal),
        "characters.excess": share(masked, set(range(len(text))) - positions(gold)),
        "characters.spill": share(masked, (positions(gold) & letters) - personal),
        "characters.exposed": bool(personal - masked),
        "spans.exact.recall": share(set(predicted), wanted),
        "spans.partial.recall": share(touched, wanted),
        "spans.contained.recall": share(held, wanted),
    }
    assert {path: report.figure(path) for path in expected} == expected


@pytest.mark.heavy
def test_exact_spans_equal_seqeval(tmp_path):
    import random

    from seqeval.metrics import classification_report

    rng, tags = (
        random.Random(3),
        ["O"] * 6 + [f"{prefix}-{label}" for prefix in "BI" for label in ("PER", "LOC", "ORG")],
    )
    gold = [rng.choices(tags, k=rng.randint(1, 20)) for _ in range(200)]
    predicted = [[rng.choice(tags) if rng.random() < 0.2 else tag for tag in row] for row in gold]
    for name, rows in (("gold", gold), ("predicted", predicted)):
        (tmp_path / name).write_text("\n".join("".join(f"word\t{tag}\n" for tag in row) for row in rows))
    report = evaluate(tmp_path / "gold", tmp_path / "predicted", Settings(resamples=0, maps=["none"])).to_dict()
    theirs, ours = (
        classification_report(gold, predicted, output_dict=True),
        defaultdict(lambda: report, report["by_label"]),
    )
    assert 0.3 < theirs["micro avg"]["f1-score"] < 0.9
    for name in ("micro avg", "PER", "LOC", "ORG"):
        exact, expected = ours[name]["spans"]["exact"], theirs[name]
        assert (exact["precision"], exact["recall"], exact["f1"], ours[name]["spans"]["gold"]) == pytest.approx(
            (expected["precision"], expected["recall"], expected["f1-score"], expected["support"])
        )
