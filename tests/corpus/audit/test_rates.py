import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkveil.corpus.audit import rates

scores = st.lists(st.integers(0, 10**5).map(lambda steps: steps / 10**5), min_size=1).map(np.array)


@pytest.mark.parametrize(
    ("count", "total", "interval"), [(0, 10, [0, 0.2775]), (5, 10, [0.2366, 0.7634]), (10, 10, [0.7225, 1])]
)
def test_wilson_intervals(count, total, interval):
    assert rates.rate(count, total)["interval"] == pytest.approx(interval, abs=1e-4)


@given(scores, st.integers(0, 100))
def test_the_budgets_threshold_is_the_lowest_that_meets_it(harmless, percent):
    def meets(threshold):
        return 100 * (harmless >= threshold).sum() <= percent * len(harmless)

    threshold = rates.threshold_within(percent / 100, harmless, 1e-5, 1)
    if threshold is None:
        assert not meets(1)
    else:
        assert meets(threshold)
        assert threshold == 1e-5 or not meets(round(threshold - 1e-5, 5))


@given(scores, st.data())
def test_the_matching_threshold_is_the_highest_that_catches_enough(harmful, data):
    count = data.draw(st.integers(1, len(harmful)))
    threshold = rates.threshold_catching(count, harmful) or 0
    assert (harmful > threshold).sum() < count <= (harmful >= threshold).sum()


def test_a_long_curve_is_thinned_and_keeps_its_ends():
    thresholds = rates.curve_thresholds(0.123456, np.linspace(0.001, 1, 50_000))
    assert len(thresholds) < 400
    assert {0.001, 0.123456, 1} <= set(thresholds)
