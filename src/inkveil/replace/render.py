"""Stage 6: write each span's replacement, and every other character as it was."""

from collections.abc import Callable, Iterable

from inkveil.span import Span


def render(text: str, replacements: Iterable[tuple[Span, str]], between: Callable[[str], str] = str) -> str:
    """The spans are sorted and never overlap. The text between them goes through `between`."""
    parts: list[str] = []
    position = 0
    for span, replacement in replacements:
        parts += (between(text[position : span.start]), replacement)
        position = span.end
    parts.append(between(text[position:]))
    return "".join(parts)
