"""Show a word in its surroundings, with personal data masked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self

from inkveil.span import Span

Detector = Callable[[str], Sequence[Span]]

_READ = 600  # characters on each side that the detector reads
_SHOWN = 70


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The place `start:end` in a stretch of a document."""

    text: str = field(repr=False)
    start: int
    end: int
    place: str

    @classmethod
    def around(cls, text: str, start: int, end: int, place: str) -> Self:
        first = max(start - _READ, 0)
        return cls(text[first : end + _READ], start - first, end - first, place)

    def masked(self, detect: Detector) -> dict[str, str]:
        """Personal data is found before the text is shortened, so that no cut can hide a value from the detector."""
        spans = detect(self.text)
        start, end = self.start, self.end
        for span in spans:
            if span.start < self.end and span.end > self.start:
                start, end = min(start, span.start), max(end, span.end)
        first, last = max(start - _SHOWN, 0), min(end + _SHOWN, len(self.text))
        return {
            "place": self.place,
            "before": "…" * (first > 0) + self._part(first, start, spans),
            "word": self._part(start, end, spans),
            "after": self._part(end, last, spans) + "…" * (last < len(self.text)),
        }

    def _part(self, start: int, end: int, spans: Sequence[Span]) -> str:
        parts = []
        for span in spans:
            if span.start < end and span.end > start:
                parts += [self.text[start : span.start], f"[{span.label}]"]
                start = span.end
        return "".join(parts) + self.text[start:end]
