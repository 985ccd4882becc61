import pytest

from inkveil import InputError
from inkveil.baselines.scheme import Scheme
from inkveil.baselines.scoring import Scorer
from inkveil.evaluate import Annotation, Document

TEXT = "Mira Holt left Leeds for Norvik Ltd on Monday with Osprey"
SURVEY = Scheme.load(["survey"], [])


def spans(*marks):
    return tuple(Annotation(TEXT.index(value), TEXT.index(value) + len(value), label) for value, label in marks)


GOLD = [Document("a", TEXT, spans(("Mira Holt", "name"), ("Leeds", "LOC"), ("Norvik Ltd", "ORG"), ("Osprey", "CODE")))]


def values(figures):
    return [one["value"] for one in figures.values()]


def test_figures_by_hand():
    found = spans(("Mira", "PER"), ("Leeds for", "GPE"), ("Norvik", "NORP"), ("Monday", "DATE"))
    figures = Scorer(GOLD, SURVEY).figures([found], SURVEY.supported(["PER", "GPE", "NORP", "DATE"]))
    assert values(figures["types"]["PERSON"]) == pytest.approx([1, 1 / 2, 2 / 3, 5 / 9])
    assert values(figures["types"]["GPE"]) == pytest.approx([1 / 3, 1, 1 / 2, 5 / 7])
    assert figures["types"]["ORG"] is None
    assert values(figures["types"]["PII"])[:2] == [3 / 4, 3 / 5]
    assert figures["covered"]["value"] == 15 / 22
    assert figures["excess"]["value"] == len(" for") / (len(TEXT) - 30)
    assert figures["confusion"]["matrix"] == [[1, 0, 0, 0], [1, 0, 0, 1], [0, 0, 1, 1], [1, 0, 0, 5]]


def test_a_supported_label_that_finds_nothing_is_a_zero():
    assert Scorer(GOLD, SURVEY).figures([[]], ["ORG"])["types"]["ORG"]["recall"]["value"] == 0


def test_spans_without_a_label_count_for_pii_alone():
    types = Scorer(GOLD, SURVEY).figures([spans(("Mira Holt", "PII"))], SURVEY.supported(["PII"]))["types"]
    assert (types["PERSON"], types["PII"]["recall"]["value"]) == (None, 2 / 5)


def test_a_type_that_the_data_never_labels_is_left_out():
    scorer = Scorer([Document("a", TEXT, spans(("Mira Holt", "PER")))], SURVEY)
    types = scorer.figures([spans(("Mira Holt", "PERSON"), ("Leeds", "GPE"))], SURVEY.types)["types"]
    assert list(types) == ["PERSON", "PII"]
    assert types["PII"]["precision"]["value"] == 1


def test_spans_that_need_no_mask_are_entities_all_the_same():
    gold = [Document("a", TEXT, (Annotation(15, 20, "LOC", identifier="NO_MASK"),))]
    assert Scorer(gold, SURVEY).figures([spans(("Leeds", "GPE"))], ["GPE"])["types"]["GPE"]["f1"]["value"] == 1


def test_the_datas_own_labels_as_types():
    scheme = Scheme.load(["none"], GOLD)
    assert sorted(scheme.types) == ["CODE", "LOCATION", "ORG", "PERSON"]
    assert sorted(scheme.supported(["PER", "GPE", "MISC"])) == ["LOCATION", "PERSON"]


def test_data_without_the_types_is_refused():
    with pytest.raises(InputError, match="--map none"):
        Scorer([Document("a", TEXT, spans(("Osprey", "CODE")))], SURVEY)


def test_differences_are_paired():
    better, worse = spans(("Mira Holt", "PER")), spans(("Mira", "PER"))
    change = Scorer(GOLD * 5, SURVEY).differences([better] * 5, [worse] * 5)["PERSON"]["recall"]
    assert (change["value"], change["interval"]) == (0.5, [0.5, 0.5])
