import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkveil import Span
from inkveil.rewrite.utility.classification import macro_f1
from inkveil.rewrite.utility.intervals import estimates
from inkveil.rewrite.utility.words import count_leaked, word_outcomes

TEXT = "We met Ada Roth in Leeds today."
ENTITIES = [Span(7, 15, "PERSON"), Span(19, 24, "LOCATION")]


@pytest.mark.parametrize(
    ("treated", "tp", "tn", "fp", "fn", "leaked"),
    [
        (TEXT, 0, 4, 0, 3, 2),
        ("We met Eve van der Lind in Dover today.", 3, 4, 0, 0, 0),
        ("We met [PERSON] in Leeds today.", 2, 4, 0, 1, 1),
        ("We saw Eve ROTH in Dover today.", 2, 3, 1, 1, 1),
        ("We met her in today.", 0, 4, 0, 3, 0),
        ("", 0, 0, 4, 3, 0),
    ],
)
def test_outcomes_and_leaks(treated, tp, tn, fp, fn, leaked):
    outcomes = word_outcomes(TEXT, ENTITIES, treated)
    assert [outcomes[name] for name in ("tp", "tn", "fp", "fn")] == [tp, tn, fp, fn]
    assert count_leaked(TEXT, ENTITIES, treated) == leaked


@given(st.lists(st.sampled_from([*TEXT.split(), "Eve", "x"])).map(" ".join))
def test_every_word_has_one_outcome(treated):
    outcomes = word_outcomes(TEXT, ENTITIES, treated)
    assert (outcomes["tp"] + outcomes["fn"], outcomes["tn"] + outcomes["fp"]) == (3, 4)


def test_intervals_are_paired():
    gold, guessed = list("aabb" * 25), list("abbb" * 25)
    scorers = {"base": macro_f1(gold, guessed), "same": macro_f1(gold, guessed), "perfect": macro_f1(gold, gold)}
    found = estimates(scorers, len(gold), baseline="base", seed=1)
    low, high = found["base"].interval
    assert low < found["base"].value == pytest.approx((2 / 3 + 4 / 5) / 2) and found["base"].value < high
    assert found["same"].change_interval == (0, 0)
    assert found["perfect"].change_interval == pytest.approx((1 - high, 1 - low))
