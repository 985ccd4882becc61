"""Shares with intervals, and thresholds chosen from scores."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkveil.corpus.filters.verdict import PLACES

Scores = NDArray[np.float64]

_Z = 1.959964
_MOST_POINTS = 400


def rate(count: int, total: int) -> dict[str, Any]:
    """A share with its 95% Wilson interval, which stays honest when the count is 0."""
    if not total:
        return {"count": 0, "of": 0, "share": None, "interval": None}
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    interval = [centre - reach if count else 0.0, centre + reach if count < total else 1.0]
    return {"count": count, "of": total, "share": count / total, "interval": interval}


def threshold_within(budget: float, harmless: Scores, step: float, highest: float) -> float | None:
    """The lowest threshold that removes at most `budget` of `harmless`, if any does."""
    allowed = math.floor(budget * len(harmless) + 1e-9)
    highest_kept = float(np.sort(harmless)[-allowed - 1]) if allowed < len(harmless) else 0.0
    threshold = round(highest_kept + step, PLACES)
    return threshold if threshold <= highest else None


def threshold_catching(count: int, harmful: Scores) -> float | None:
    """The highest threshold that catches at least `count` of `harmful`, if any does."""
    return float(np.sort(harmful)[-count]) or None


def curve_thresholds(own: float, *sides: Scores) -> Scores:
    """Every score at which the outcome changes. Where there are too many, they are spread evenly over each side."""
    thresholds = np.unique(np.concatenate(sides))
    if len(thresholds) > _MOST_POINTS:
        # The far ends are where budgets lie, so they are sampled more closely.
        tail = np.geomspace(1e-4, 0.02, 25)
        shares = np.concatenate([np.linspace(0, 1, 100), tail, 1 - tail])
        thresholds = np.concatenate([np.quantile(side, shares, method="nearest") for side in sides if len(side)])
    return np.unique(np.append(thresholds[thresholds > 0], own))


def shares_reaching(thresholds: Scores, scores: Scores) -> list[float | None]:
    if not len(scores):
        return [None] * len(thresholds)
    return list(((len(scores) - np.sort(scores).searchsorted(thresholds)) / len(scores)).tolist())
