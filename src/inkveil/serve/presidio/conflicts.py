"""Presidio's rules for overlapping spans. They apply to its /anonymize alone."""

import re
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

# Presidio takes one line break after the spaces, too.
_GAP = re.compile(r" +\n?")


class Item(NamedTuple):
    """`turn` is its place among all spans, sorted by start and end. A merged span takes that of its last member."""

    start: int
    end: int
    entity: str
    score: float = 0
    turn: int = 0


def resolved(text: str, items: Iterable[Item]) -> list[Item]:
    ordered = [item._replace(turn=turn) for turn, item in enumerate(sorted(items, key=attrgetter("start", "end")))]
    return _joined_over_spaces(text, sorted(_uncontained(_merged_by_type(ordered)), key=attrgetter("turn")))


def _merged_by_type(items: Sequence[Item]) -> list[Item]:
    merged: list[Item] = []
    latest: dict[str, int] = {}
    for item in items:
        index = latest.get(item.entity)
        if index is not None and item.start < min(item.end, (earlier := merged[index]).end):
            end, score = max(earlier.end, item.end), max(earlier.score, item.score)
            merged[index] = item._replace(start=earlier.start, end=end, score=score)
        else:
            latest[item.entity] = len(merged)
            merged.append(item)
    return merged


def _uncontained(items: Sequence[Item]) -> list[Item]:
    kept: list[Item] = []
    for item in sorted(items, key=lambda item: (item.start, -item.end, -item.score, -item.turn)):
        if not kept or item.end > kept[-1].end:
            kept.append(item)
    return kept


def _joined_over_spaces(text: str, items: Sequence[Item]) -> list[Item]:
    joined: list[Item] = []
    for item in items:
        if joined and joined[-1].entity == item.entity and _GAP.fullmatch(text, joined[-1].end, item.start):
            joined[-1] = item._replace(start=joined[-1].start)
        else:
            joined.append(item)
    return joined
