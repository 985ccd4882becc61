"""Damages a text the way people and scanners do, and keeps its spans right."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from string import ascii_lowercase

from inkveil.span import Span
from inkveil.train.synth.spelling import strip_accents

Noisy = tuple[str, tuple[Span, ...]]

_OCR = {"o": "0", "O": "0", "0": "O", "l": "1", "1": "l", "I": "l", "i": "l", "m": "rn", "e": "c", "S": "5", "5": "S"}
_OCR |= {"B": "8", "8": "B", "h": "b", "u": "ii", "d": "cl", "ü": "ii", "é": "e", "ß": "B", "t": "f", "n": "ri"}
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})


def _rewrite(text: str, spans: Sequence[Span], change: Callable[[str], str], only: str | None = None) -> Noisy:
    """Change each span and each gap by itself, so that a change of length moves the offsets with it."""
    pieces, moved, read, written = [], [], 0, 0
    for span in spans:
        gap, value = text[read : span.start], text[span.start : span.end]
        gap = gap if only else change(gap)
        value = (change(value) or value) if only in (None, span.label) else value
        start = written + len(gap)
        read, written = span.end, start + len(value)
        pieces += [gap, value]
        moved.append(replace(span, start=start, end=written))
    pieces.append(text[read:] if only else change(text[read:]))
    return "".join(pieces), tuple(moved)


def _mistype(text: str, rng: Random) -> str:
    def slip(match: re.Match[str]) -> str:
        word = match[0]
        if rng.random() > 0.07:
            return word
        at = rng.randrange(1, len(word) - 1)
        one, two = word[at], word[at + 1]
        typed = rng.choice((two, two + one, one + one + two, rng.choice(ascii_lowercase) + two))
        return word[:at] + typed + word[at + 2 :]

    return re.sub(r"[^\W\d_]{4,}", slip, text)


def _misread(text: str, rng: Random) -> str:
    return "".join(_OCR[letter] if letter in _OCR and rng.random() < 0.035 else letter for letter in text)


def _wrap(text: str, width: int) -> str:
    """Turn spaces into line breaks, which leaves every offset where it was."""
    return re.sub(rf"(?=[^\n]{{{width + 1}}})([^\n]{{1,{width}}}) ", "\\1\n", text)


def add_noise(text: str, spans: Sequence[Span], rng: Random) -> Noisy:
    """Damage about a third of the texts given. `spans` must not overlap; they come back sorted."""
    noisy: Noisy = text, tuple(sorted(spans, key=lambda span: span.start))
    case = rng.random()
    if case < 0.10:
        noisy = _rewrite(*noisy, str.lower if case < 0.07 else str.upper)
    elif case < 0.15:
        noisy = _rewrite(*noisy, str.lower if case < 0.125 else str.upper, only="PERSON")
    spelling = rng.random()
    if spelling < 0.04:
        noisy = _rewrite(*noisy, lambda piece: _mistype(piece, rng))
    elif spelling < 0.065:
        noisy = _rewrite(*noisy, lambda piece: _misread(piece, rng))
    elif spelling < 0.085:
        noisy = _rewrite(*noisy, strip_accents)
    elif spelling < 0.095:
        noisy = _rewrite(*noisy, lambda piece: piece.translate(_UMLAUTS))
    layout = rng.random()
    if layout < 0.04:
        return _wrap(noisy[0], rng.randint(35, 80)), noisy[1]
    if layout < 0.11:
        return noisy[0].replace("\n", " "), noisy[1]
    return noisy
