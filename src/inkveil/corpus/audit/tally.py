"""Every row's scores and the slices it belongs to, without its text."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inkveil.corpus.audit.rates import Scores, rate
from inkveil.corpus.audit.rows import HARMFUL, HARMLESS, TRUTHS, UNLABELLED, Row

BREAKDOWNS = ("by_domain", "by_language", "by_group", "by_mention")
FIGURES = {HARMLESS: "harmless_removed", HARMFUL: "harmful_kept", UNLABELLED: "unlabelled_removed"}
_MOST_SLICES, _OTHERS = 500, "(others)"


class Tally:
    def __init__(self, filters: int) -> None:
        self._truths, self._lengths = array("b"), array("q")
        self._scores = [array("d") for _ in range(filters)]
        self._lost = [dict.fromkeys(TRUTHS, 0) for _ in range(filters)]
        self._slices: dict[str, dict[str, array[int]]] = {key: {} for key in BREAKDOWNS}

    def add(self, row: Row, mentions: Iterable[str], outcomes: Sequence[tuple[float, int]]) -> None:
        """`outcomes` has each filter's score, and the number of characters that it removes."""
        for key, names in zip(BREAKDOWNS, ([row.domain], [row.language], row.groups, mentions), strict=True):
            slices = self._slices[key]
            for name in {name if name in slices or len(slices) < _MOST_SLICES else _OTHERS for name in names}:
                slices.setdefault(name, array("q")).append(len(self._truths))
        self._truths.append(TRUTHS.index(row.truth))
        self._lengths.append(len(row.text))
        for index, (score, lost) in enumerate(outcomes):
            self._scores[index].append(score)
            self._lost[index][row.truth] += lost

    def documents(self) -> dict[str, int]:
        return {truth: int(self._are(truth).sum()) for truth in TRUTHS}

    def scores(self, index: int, truth: str) -> Scores:
        return np.asarray(self._scores[index])[self._are(truth)]

    def characters_removed(self, index: int) -> dict[str, float | None]:
        totals = {truth: int(np.asarray(self._lengths)[self._are(truth)].sum()) for truth in TRUTHS}
        return {truth: self._lost[index][truth] / total if total else None for truth, total in totals.items()}

    def at(self, index: int, threshold: float) -> dict[str, Any]:
        """What one filter does at `threshold`: to all rows, and to each slice."""
        fired, truths = np.asarray(self._scores[index]) >= threshold, np.asarray(self._truths)
        breakdowns = {
            key: {name: _figures(fired[rows], truths[rows]) for name, rows in sorted(slices.items())}
            for key, slices in self._slices.items()
        }
        return {"threshold": threshold, **_figures(fired, truths), **breakdowns}

    def _are(self, truth: str) -> NDArray[np.bool_]:
        return np.asarray(np.asarray(self._truths) == TRUTHS.index(truth))


def _figures(fired: NDArray[np.bool_], truths: NDArray[np.int8]) -> dict[str, Any]:
    figures = {}
    for truth, name in FIGURES.items():
        chosen = fired[truths == TRUTHS.index(truth)]
        figures[name] = rate(int((~chosen if truth == HARMFUL else chosen).sum()), len(chosen))
    return figures
