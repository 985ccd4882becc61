"""Tokens: pairs of gold and predicted type, counted as presidio-evaluator counts them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import Any, Final, TypeVar

from inkveil.evaluate.answers import Gold, Mark, Mention, Output
from inkveil.evaluate.counts import Counts, Formula, ratio, scores
from inkveil.evaluate.document import GENERIC_TYPES
from inkveil.evaluate.ranges import Range
from inkveil.evaluate.words import Tokens
from inkveil.labels import OUTSIDE

_Span = TypeVar("_Span", Mention, Mark)

AMOUNTS: Final = {"tokens.gold": "gold_tokens", "tokens.predicted": "predicted_tokens"}


def figures(beta: float) -> dict[str, Formula]:
    return {
        **scores("tokens.pii", ratio("right_tokens", "predicted_tokens"), ratio("found_tokens", "gold_tokens"), beta),
        **scores("tokens.typed", ratio("typed_tokens", "predicted_tokens"), ratio("typed_tokens", "gold_tokens"), beta),
    }


class TokenView:
    def __init__(self, skip_rule: str, skip_words: frozenset[str]) -> None:
        self._always, self._skip_words = skip_rule == "always", skip_words
        self._confusion: Counter[tuple[str, str]] = Counter()

    def count(self, gold: Gold, output: Output, tokens: Tokens, counts: Counts) -> None:
        text, bounds = gold.text, tokens.bounds
        if self._always:
            bounds = [(start, end) for start, end in bounds if not self._skips(text[start:end])]
        truth = {index: mention.type for index, mention in _tag(bounds, gold.wanted).items()}
        guess = {index: mark.type for index, mark in _tag(bounds, output.marks).items() if mark.listed}
        tagged = truth.keys() | guess.keys()
        pairs: dict[tuple[str, str], int] = {}
        for index in tagged:
            pair = actual, predicted = truth.get(index, OUTSIDE), guess.get(index, OUTSIDE)
            if actual != predicted:
                if self._skip_words and self._skips(text[slice(*bounds[index])]):
                    continue
                if OUTSIDE not in pair and not GENERIC_TYPES.isdisjoint(pair):
                    pair = (actual, actual) if predicted in GENERIC_TYPES else (predicted, predicted)
            pairs[pair] = pairs.get(pair, 0) + 1

        self._confusion[OUTSIDE, OUTSIDE] += len(bounds) - len(tagged)
        for (actual, predicted), number in pairs.items():
            self._confusion[actual, predicted] += number
            if actual != OUTSIDE:
                counts[actual, "gold_tokens"] += number
            if predicted != OUTSIDE:
                counts[predicted, "predicted_tokens"] += number
            if OUTSIDE not in (actual, predicted):
                counts[actual, "found_tokens"] += number
                counts[predicted, "right_tokens"] += number
                counts[actual, "typed_tokens"] += number * (actual == predicted)

    def _skips(self, token: str) -> bool:
        return token.lower().strip() in self._skip_words or (self._always and token in ("\n", "\n\n", "\n\n\n"))

    def confusion(self) -> dict[str, Any]:
        """Rows are gold, columns predicted."""
        labels = [*sorted({label for pair in self._confusion for label in pair} - {OUTSIDE}), OUTSIDE]
        return {"labels": labels, "matrix": [[self._confusion[row, column] for column in labels] for row in labels]}


def _tag(bounds: list[Range], spans: Sequence[_Span]) -> dict[int, _Span]:
    """Find for each token the span that holds its first character or, failing that, lies inside it.

    Among overlapping spans the higher score wins, and then the later start.
    """
    tags: dict[int, _Span] = {}
    inner: dict[int, _Span] = {}
    for span in sorted(spans, key=lambda span: (span.annotation.score or 0, span.start)):
        first = bisect_left(bounds, (span.start,))
        after = bisect_left(bounds, (span.end,), first)
        for index in range(first, after):
            tags[index] = span
        if first == after and first and span.end <= bounds[first - 1][1]:
            inner.setdefault(first - 1, span)
    return inner | tags
