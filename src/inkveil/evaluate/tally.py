"""Sum documents' counts by label, language and source, with a bootstrap that needs no second pass.

Each resample weighs each document by a Poisson(1) draw. That stands in for drawing documents with replacement, and
lets a document be forgotten once it is added. Tallies with one seed draw the same weights, which pairs two systems.
"""

from array import array
from collections import defaultdict
from typing import Final

import numpy as np

from inkveil.errors import InputError
from inkveil.evaluate.counts import ALL_TYPES, Counts, Series, Sums
from inkveil.evaluate.document import Document

Group = tuple[str, str]  # A breakdown and one of its values, such as ("by_language", "de").

EVERYTHING: Final = ("", "")
BREAKDOWNS: Final = ("by_label", "by_language", "by_source")
# Documents are summed in batches, as one matrix product whose factors hold about this many numbers each.
_BATCH_NUMBERS = 2_000_000
_MAX_NUMBERS = 100_000_000


class Tally:
    def __init__(self, resamples: int, seed: int) -> None:
        self._resamples, self._random = resamples, np.random.default_rng(seed)
        self._columns: dict[tuple[str, str], int] = defaultdict(lambda: len(self._columns))
        self._pending: list[tuple[array[int], array[float]]] = []
        self._rows: dict[Group, list[int]] = defaultdict(list)
        self._sums: dict[Group, dict[str, Series]] = defaultdict(dict)
        self._numbers = 0

    def add(self, document: Document, counts: Counts) -> None:
        for group in (("by_language", document.lang or "unknown"), ("by_source", document.source)):
            self._rows[group].append(len(self._pending))
        columns = self._columns
        self._pending.append((array("q", map(columns.__getitem__, counts)), array("d", counts.values())))
        if len(self._pending) * max(len(columns), self._resamples) >= _BATCH_NUMBERS:
            self._flush()

    def groups(self) -> list[Group]:
        self._flush()
        return sorted(self._sums)

    def sums(self, group: Group, shared: frozenset[str] = frozenset()) -> Sums:
        """Look up a group's sums. For a label, the `shared` measures are those of all labels together."""
        self._flush()
        own, zero = self._sums.get(group, {}), np.zeros(1 + self._resamples)
        common = self._sums[EVERYTHING] if group[0] == "by_label" else own
        return lambda measure: (common if measure in shared else own).get(measure, zero)

    def _flush(self) -> None:
        if not self._pending:
            return
        table = np.zeros((len(self._pending), len(self._columns)))
        for row, (columns, amounts) in zip(table, self._pending, strict=True):
            row.put(columns, amounts)
        weights = np.ones((len(self._pending), 1 + self._resamples))
        weights[:, 1:] = self._random.poisson(size=(len(self._pending), self._resamples))

        parts: dict[str, list[int]] = defaultdict(list)
        for ((type_name, measure), column), series in zip(self._columns.items(), table.T @ weights, strict=True):
            if type_name != ALL_TYPES:
                self._accumulate(("by_label", type_name), measure, series)
            if type_name == ALL_TYPES or (ALL_TYPES, measure) not in self._columns:
                parts[measure].append(column)
        totals = np.stack([table[:, columns].sum(axis=1) for columns in parts.values()])
        self._rows[EVERYTHING] = list(range(len(self._pending)))
        for group, rows in self._rows.items():
            for measure, series in zip(parts, totals[:, rows] @ weights[rows], strict=True):
                self._accumulate(group, measure, series)
        self._pending.clear()
        self._columns.clear()
        self._rows.clear()

    def _accumulate(self, group: Group, measure: str, series: Series) -> None:
        if not series[0]:
            return
        sums = self._sums[group]
        if measure in sums:
            sums[measure] += series
            return
        sums[measure] = series.copy()
        self._numbers += len(series)
        if self._numbers > _MAX_NUMBERS:
            raise InputError("too many labels, languages and sources to resample. Lower --resamples.")
