"""Collect the most frequent misses and false alarms, and the documents that leak most."""

import heapq
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from inkveil.evaluate.answers import Gold, Output
from inkveil.evaluate.excerpts import Excerpt, words_touching
from inkveil.evaluate.label_maps import usual_type
from inkveil.evaluate.mistake_kinds import OVERREACH, kind_of
from inkveil.evaluate.ranges import Range, count_letters

# Beyond this many different values of one kind, the rarer half is forgotten. Totals by kind stay exact.
_VALUES_PER_KIND = 5000
_EXPOSED_DOCUMENTS = 10


@dataclass(slots=True)
class _Example:
    type: str
    number: int
    id: str
    span: Range
    excerpt: Excerpt


class _Kind:
    def __init__(self) -> None:
        self.total = 0
        self.counts: Counter[int] = Counter()
        self.examples: dict[int, _Example] = {}

    def count(self, key: int, shown: int) -> bool:
        """Count a value, and say whether it needs an example: only the first few and the repeated can be shown."""
        if len(self.counts) >= _VALUES_PER_KIND:
            self.counts = Counter(dict(self.counts.most_common(_VALUES_PER_KIND // 2)))
            self.examples = {known: example for known, example in self.examples.items() if known in self.counts}
        self.total += 1
        self.counts[key] += 1
        return shown > 0 and key not in self.examples and (self.counts[key] > 1 or len(self.examples) < shown)


_Side = defaultdict[str, _Kind]


class Mistakes:
    def __init__(self, examples: int, *, show_values: bool) -> None:
        self._examples, self._show_values = examples, show_values
        self._misses, self._alarms = _Side(_Kind), _Side(_Kind)
        self._exposed: list[tuple[int, int, str, list[str]]] = []

    def add(self, number: int, gold: Gold, output: Output) -> None:
        text, source = gold.text, gold.document.source
        private: frozenset[str] | None = None

        def record(side: _Side, kind: str, type_name: str, span: Range, wrong: list[Range]) -> None:
            nonlocal private
            key = hash((type_name, text[slice(*span)].casefold()))
            if side[kind].count(key, self._examples):
                if private is None:
                    private = words_touching(text, [*gold.annotated, *output.masked])
                excerpt = Excerpt.cut(text, span, wrong, private)
                side[kind].examples[key] = _Example(type_name, number, gold.document.id, span, excerpt)

        leaking = set()
        for mention in {(one.start, one.end, one.type): one for one in gold.wanted}.values():
            span = mention.after_title, mention.end
            if (gaps := output.masked.gaps(*span)) and count_letters(text, gaps):
                usual = usual_type(mention.annotation.label, source)
                kind = kind_of(text[slice(*span)], usual, partly_masked=gaps != [span])
                record(self._misses, kind, mention.type, span, gaps)
                leaking.add(mention.type)
        for mark in () if gold.recall_only else output.marks:
            span = mark.start, mark.end
            if (gaps := gold.annotated.gaps(*span)) and count_letters(text, gaps):
                usual = usual_type(mark.annotation.label, source)
                record(
                    self._alarms,
                    kind_of(text[slice(*span)], usual) if gaps == [span] else OVERREACH,
                    mark.type,
                    span,
                    gaps,
                )

        if leaking:
            letters = count_letters(text, output.masked.outside(gold.personal))
            heapq.heappush(self._exposed, (letters, -number, gold.document.id, sorted(leaking)))
            if len(self._exposed) > _EXPOSED_DOCUMENTS:
                heapq.heappop(self._exposed)

    def to_dict(self) -> dict[str, Any]:
        exposed = [
            {**self._name(-negated, identity), "letters": letters, "labels": labels}
            for letters, negated, identity, labels in sorted(self._exposed, reverse=True)
        ]
        return {"misses": self._kinds(self._misses), "false_alarms": self._kinds(self._alarms), "most_exposed": exposed}

    def _name(self, number: int, identity: str) -> dict[str, Any]:
        # An id may itself be a name or a record number.
        return {"document": number, "id": identity} if self._show_values else {"document": number}

    def _kinds(self, side: _Side) -> list[dict[str, Any]]:
        return [
            {"kind": name, "count": kind.total, "examples": self._most_frequent(kind)}
            for name, kind in sorted(side.items(), key=lambda item: -item[1].total)
        ]

    def _most_frequent(self, kind: _Kind) -> list[dict[str, Any]]:
        return [
            {
                "count": kind.counts[key],
                "label": example.type,
                **self._name(example.number, example.id),
                "start": example.span[0],
                "end": example.span[1],
                **example.excerpt.to_dict(show_values=self._show_values),
            }
            for key, example in heapq.nlargest(
                self._examples, kind.examples.items(), key=lambda one: kind.counts[one[0]]
            )
        ]
