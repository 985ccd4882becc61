"""Run a client's regular expressions. One that cannot be run to its end fails the request."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Final

import regex

from inkveil.serve.refusals import Refusal

USUAL_FLAGS: Final = 26
_SECONDS, _MOST_MATCHES, _LARGEST_UNROLLED = 5, 100_000, 1_000_000
_STRUCTURE = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]|\{\s*(\d{1,9})[\d,\s]*\}|.", re.DOTALL)


@dataclass(slots=True)
class Budget:
    """What is left for the patterns of one request."""

    seconds: float = _SECONDS
    matches: int = _MOST_MATCHES


class Expression:
    """`place` says in errors which one is meant."""

    def __init__(self, source: str, flags: int, place: str, budget: Budget) -> None:
        self._place, self._budget = place, budget
        if _unrolled_size(source) > len(source) + _LARGEST_UNROLLED:
            raise Refusal(500, f"{place} has counted repeats that are too large to run")
        try:
            # Uncached, since a deny list or allow list may be made of personal values.
            self._compiled = regex.compile(source, flags, cache_pattern=False)
        except Exception as error:
            position = f" at position {error.pos}" if isinstance(error, regex.error) and error.pos is not None else ""
            raise Refusal(500, f"{place} is not a valid regular expression{position}") from None

    def places_in(self, text: str) -> list[tuple[int, int]]:
        with self._timed() as seconds:
            found = (match.span() for match in self._compiled.finditer(text, timeout=seconds) if match[0])
            places = list(islice(found, self._budget.matches + 1))
        self._budget.matches -= len(places)
        if self._budget.matches < 0:
            raise Refusal(500, f"{self._place} takes the request beyond {_MOST_MATCHES:,} matches")
        return places

    def occurs_in(self, text: str) -> bool:
        with self._timed() as seconds:
            return self._compiled.search(text, timeout=seconds) is not None

    @contextmanager
    def _timed(self) -> Iterator[float]:
        began = time.process_time()
        try:
            yield max(self._budget.seconds, 0)  # a time-out below zero would mean that there is none
        except TimeoutError:
            raise Refusal(500, f"{self._place} did not finish within {_SECONDS} seconds") from None
        self._budget.seconds -= time.process_time() - began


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
