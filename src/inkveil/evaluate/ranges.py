"""Sets of character positions, kept as sorted ranges so that cost follows the spans and not the text."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

Range = tuple[int, int]


class Ranges:
    __slots__ = ("_ends", "_starts")

    def __init__(self, ranges: Iterable[Range] = ()) -> None:
        starts: list[int] = []
        ends: list[int] = []
        for start, end in sorted(ranges):
            if start >= end:
                continue
            if not ends or start > ends[-1]:
                starts.append(start)
                ends.append(end)
            elif end > ends[-1]:
                ends[-1] = end
        self._starts, self._ends = starts, ends

    def __iter__(self) -> Iterator[Range]:
        return zip(self._starts, self._ends, strict=True)

    def size(self) -> int:
        return sum(self._ends) - sum(self._starts)

    def covers(self, start: int, end: int) -> bool:
        index = bisect_right(self._starts, start) - 1
        return start >= end or (index >= 0 and self._ends[index] >= end)

    def touches(self, start: int, end: int) -> bool:
        index = bisect_right(self._ends, start)
        return index < len(self._starts) and self._starts[index] < end

    def gaps(self, start: int, end: int) -> list[Range]:
        """The parts of start..end that lie outside this set."""
        gaps = []
        starts, ends = self._starts, self._ends
        index = bisect_right(ends, start)
        while index < len(starts) and starts[index] < end:
            if starts[index] > start:
                gaps.append((start, starts[index]))
            start = ends[index]
            index += 1
        if start < end:
            gaps.append((start, end))
        return gaps

    def outside(self, ranges: Iterable[Range]) -> list[Range]:
        return [gap for start, end in ranges for gap in self.gaps(start, end)]


def count_letters(text: str, ranges: Iterable[Range]) -> int:
    """Count letters and digits."""
    return sum(map(str.isalnum, "".join([text[start:end] for start, end in ranges])))
