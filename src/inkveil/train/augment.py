"""Vary real sentences, so that the model learns where names stand and not which names the news is about."""

import re
from collections.abc import Callable
from dataclasses import replace
from random import Random

from inkveil.span import Span
from inkveil.train.targets import Example

_SWAP_SHARE, _LOWER_SHARE, _UPPER_SHARE = 0.3, 0.09, 0.02
_NAME_WORD = re.compile(r"[^\W\d_]{3,}")


def augmented(example: Example, draw: Callable[[str], str], rng: Random) -> Example:
    """`draw` gives a fresh value for a slot kind of the generator, such as "first"."""
    if rng.random() < _SWAP_SHARE:
        example = _with_other_names(example, draw, rng)
    chance = rng.random()
    if chance < _LOWER_SHARE + _UPPER_SHARE:
        recased = example.text.lower() if chance < _LOWER_SHARE else example.text.upper()
        if len(recased) == len(example.text):
            return replace(example, text=recased)
    return example


def _with_other_names(example: Example, draw: Callable[[str], str], rng: Random) -> Example:
    text, spans, position = "", [], 0
    swaps: dict[str, str] = {}
    for span in example.spans:
        if span.start < position:
            return example
        value = example.text[span.start : span.end]
        if span.label == "PERSON" and _NAME_WORD.search(value):
            if value not in swaps:
                swaps[value] = draw(rng.choice(("name", "name", "first") if " " in value else ("first", "last")))
            value = swaps[value].lower() if value.islower() else swaps[value]
        text += example.text[position : span.start]
        spans.append(Span(len(text), len(text) + len(value), span.label))
        text += value
        position = span.end
    return replace(example, text=text + example.text[position:], spans=tuple(spans))
