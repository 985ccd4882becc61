"""Cut a text into pieces that a model can take, and put it together again with its layout."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from inkveil.span import Span

Range = tuple[int, int]

_BLANKS = re.compile(r"\s+")
_LAYOUT = re.compile(r"[\n\r\t\v\f\x85\u2028\u2029]|\s\s")
_SENTENCE_END = re.compile(r"(?:(\w*)\.|[!?…])[\"'”’»)\]]*\Z")
_LOOK_BACK = 12
# A full stop after a short capitalised word is mostly that of a title or an initial. Missing a real end costs little.
_LONGEST_ABBREVIATION = 4


def cut(text: str, spans: Sequence[Span], *, longest: int, pack: bool = False) -> list[Range]:
    """The sentences of `text`, without the blanks between them. No cut falls inside one of `spans`.

    A sentence over `longest` characters is cut between words. With `pack`, neighbours in a line share a piece.
    """
    pieces: list[Range] = []
    for start, end in _sentences(text, _words(text, spans, longest), longest):
        if pack and pieces and end - pieces[-1][0] <= longest and not _LAYOUT.search(text, pieces[-1][1], start):
            start = pieces.pop()[0]
        pieces.append((start, end))
    return pieces


def rejoin(text: str, pieces: Iterable[Range], replacements: Iterable[str]) -> str:
    parts, position = [], 0
    for (start, end), replacement in zip(pieces, replacements, strict=True):
        parts += [text[position:start], replacement]
        position = end
    return "".join([*parts, text[position:]])


def spans_within(spans: Sequence[Span], piece: Range) -> list[Span]:
    """The parts of sorted `spans` that lie in `piece`, with offsets from its start."""
    start, end = piece
    inside = []
    for index in range(bisect_right(spans, start, key=lambda span: span.end), len(spans)):
        span = spans[index]
        if span.start >= end:
            break
        inside.append(Span(max(span.start, start) - start, min(span.end, end) - start, span.label, span.subtype))
    return inside


def _words(text: str, spans: Sequence[Span], longest: int) -> Iterator[Range]:
    """Runs without blanks, where a span counts as one run."""
    position = 0
    for gap in _BLANKS.finditer(text):
        if not spans_within(spans, gap.span()):
            yield from _chopped(position, gap.start(), spans, longest)
            position = gap.end()
    yield from _chopped(position, len(text), spans, longest)


def _chopped(start: int, end: int, spans: Sequence[Span], longest: int) -> Iterator[Range]:
    while start < end:
        stop = min(start + longest, end)
        if holder := _holder(spans, stop):
            stop = holder.start if holder.start > start else min(holder.end, end)
        yield start, stop
        start = stop


def _holder(spans: Sequence[Span], position: int) -> Span | None:
    index = bisect_right(spans, position, key=lambda span: span.end)
    return spans[index] if index < len(spans) and spans[index].start < position else None


def _sentences(text: str, words: Iterable[Range], longest: int) -> Iterator[Range]:
    current: Range | None = None
    for start, end in words:
        if current and (end - current[0] > longest or _breaks(text, current[1], start)):
            yield current
            current = None
        current = (current[0] if current else start, end)
    if current:
        yield current


def _breaks(text: str, end: int, next_start: int) -> bool:
    if _LAYOUT.search(text, end, next_start):
        return True
    ending = _SENTENCE_END.search(text, max(0, end - _LOOK_BACK), end)
    if not ending or text[next_start].islower():
        return False
    word = ending[1] or ""
    return not (len(word) == 1 or (word.istitle() and len(word) <= _LONGEST_ABBREVIATION))
