"""Run a client's regular expressions. One that cannot be run to its end fails the request."""

import re
import time
from typing import Final

import regex

from inkveil.serve.refusals import Refusal

USUAL_FLAGS: Final = 26
SECONDS: Final = 5
_LARGEST_UNROLLED = 1_000_000
_STRUCTURE = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]|\{\s*(\d{1,9})[\d,\s]*\}|.", re.DOTALL)


class Clock:
    """The time that all the patterns of one request share."""

    def __init__(self) -> None:
        self.left: float = SECONDS


class Expression:
    """`place` says in errors which one is meant."""

    def __init__(self, source: str, flags: int, place: str, clock: Clock) -> None:
        self._place, self._clock = place, clock
        if _unrolled_size(source) > len(source) + _LARGEST_UNROLLED:
            raise Refusal(500, f"{place} has counted repeats that are too large to run")
        try:
            # Uncached, since a deny list or allow list may be made of personal values.
            self._compiled = regex.compile(source, flags, cache_pattern=False)
        except Exception as error:
            position = f" at position {error.pos}" if isinstance(error, regex.error) and error.pos is not None else ""
            raise Refusal(500, f"{place} is not a valid regular expression{position}") from None

    def places_in(self, text: str) -> list[tuple[int, int]]:
        return [(start, end) for start, end in self._matches(text) if start < end]

    def occurs_in(self, text: str) -> bool:
        return bool(self._matches(text))

    def _matches(self, text: str) -> list[tuple[int, int]]:
        began = time.process_time()
        try:
            # A time-out below zero would mean that there is none.
            places = [match.span() for match in self._compiled.finditer(text, timeout=max(self._clock.left, 0))]
        except TimeoutError:
            raise Refusal(500, f"{self._place} did not finish within {SECONDS} seconds") from None
        self._clock.left -= time.process_time() - began
        return places


def _unrolled_size(source: str) -> int:
    """About how large a pattern gets when compiled, which writes out each counted repeat and has no time-out."""
    sizes, last = [0], 0
    for token in _STRUCTURE.finditer(source):
        if token[0] == "(":
            sizes.append(0)
        elif token[1]:
            sizes[-1] += last * max(int(token[1]) - 1, 0)
        else:
            last = sizes.pop() if token[0] == ")" and len(sizes) > 1 else 1
            sizes[-1] += last
    return sum(sizes)
