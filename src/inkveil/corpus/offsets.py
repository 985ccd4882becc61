"""Follow offsets from a text into its changed form."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from inkveil.corpus.filters import Tags
from inkveil.replace.render import Change, applied
from inkveil.span import Span


class Moves:
    """The effect of sorted, disjoint changes. A range that reaches into a replacement takes all of it."""

    def __init__(self, changes: Sequence[Change]) -> None:
        self._starts, self._ends = [each.start for each in changes], [each.end for each in changes]
        self._shifts = [0, *accumulate(len(text) - (end - start) for start, end, text in changes)]

    def range(self, start: int, end: int) -> tuple[int, int]:
        before = bisect_right(self._ends, start)
        if before < len(self._starts):
            start = min(start, self._starts[before])
        if within := bisect_left(self._starts, end):
            end = max(end, self._ends[within - 1])
        return start + self._shifts[before], end + self._shifts[within]


def cut(text: str, spans: Sequence[Span], cuts: Sequence[Change]) -> tuple[str, Sequence[Span]]:
    """The text without `cuts`, and the spans that are left in it."""
    if not cuts:
        return text, spans
    moves = Moves(cuts)
    places = ((span, *moves.range(span.start, span.end)) for span in spans)
    return applied(text, cuts), [replace(span, start=start, end=end) for span, start, end in places if start < end]


def moved(tags: Tags, length: int, *rounds: Sequence[Change]) -> Tags:
    """The tags on a text of this `length`, after each round of changes. One whose text is gone goes too."""
    steps = [Moves(changes) for changes in rounds if changes]
    result: dict[str, list[tuple[int, int, float]]] = {key: [] for key in tags}
    for key, marks in tags.items():
        for start, end, score in marks:
            is_the_documents = (start, end) == (0, length)
            for moves in steps:
                start, end = moves.range(start, end)
            if start < end or is_the_documents:
                result[key].append((start, end, score))
    return result
