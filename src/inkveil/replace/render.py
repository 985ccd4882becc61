"""Stage 6: write each span as its label, and every other character as it was."""

from collections.abc import Iterable

from inkveil.span import Span


def render(text: str, spans: Iterable[Span]) -> str:
    """`spans` are sorted and never overlap."""
    parts, position = [], 0
    for span in spans:
        parts += (text[position : span.start], f"[{span.label}]")
        position = span.end
    parts.append(text[position:])
    return "".join(parts)
