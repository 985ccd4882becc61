"""Cover a sequence of any length with overlapping windows."""

from typing import NamedTuple

WINDOW = 190  # pieces that a transformer sees at once, in training and in use


class Window(NamedTuple):
    """The network reads `start:end`; its answer counts for `keep_start:keep_end`."""

    start: int
    end: int
    keep_start: int
    keep_end: int


def windows(length: int, size: int, margin: int) -> list[Window]:
    """Windows of like size, at most `size`, whose kept parts tile `0:length` and have `margin` of context."""
    if length <= size:
        return [Window(0, length, 0, length)]
    inner = length - 2 * margin
    count = -(-inner // (size - 2 * margin))
    cuts = [0, *(margin + inner * n // count for n in range(1, count)), length]
    return [Window(max(cuts[n] - margin, 0), min(cuts[n + 1] + margin, length), *cuts[n : n + 2]) for n in range(count)]
