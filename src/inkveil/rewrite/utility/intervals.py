"""Paired bootstrap intervals: every method is scored on the same resamples of the test rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Scorer = Callable[[Rows], float]

_RESAMPLES = 1000


@dataclass(frozen=True, slots=True)
class Estimate:
    """A score and its difference from the original's, each with a 95% interval."""

    value: float
    interval: tuple[float, float]
    change: float
    change_interval: tuple[float, float]


def estimates(scorers: Mapping[str, Scorer], size: int, *, baseline: str, seed: int) -> dict[str, Estimate]:
    random = np.random.default_rng(seed)
    draws: dict[str, list[float]] = {name: [] for name in scorers}
    for _ in range(_RESAMPLES):
        rows = random.integers(size, size=size, dtype=np.intp)
        for name, scorer in scorers.items():
            draws[name].append(scorer(rows))
    values = {name: scorer(np.arange(size)) for name, scorer in scorers.items()}
    return {
        name: Estimate(
            value,
            _interval(np.array(draws[name])),
            value - values[baseline],
            _interval(np.subtract(draws[name], draws[baseline])),
        )
        for name, value in values.items()
    }


def _interval(draws: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.quantile(draws, [0.025, 0.975])
    return float(low), float(high)
