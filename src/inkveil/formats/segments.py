"""What a format hands over, and what it gets back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

# Steps from the outside in, such as (("sheet", "Staff"), ("cell", "B2")).
Place = tuple[tuple[str, str | int], ...]


@dataclass(slots=True)
class Segment:
    """A stretch of text as a reader sees it: no escapes, no markup.

    `cue` is the heading, key or field name that it stands under. `label` says that all of it is such a value, as a
    document's author is a PERSON. `joined` marks file names and links, where signs stand for spaces. `origin` is where
    it stands in the decoded file, if that is text: one offset if it stands there verbatim, or else one for each
    character and for its end.
    """

    text: str = field(repr=False)
    place: Place = field(repr=False)
    cue: str = field(default="", repr=False)
    label: str | None = None
    joined: bool = False
    origin: int | Sequence[int] | None = field(default=None, repr=False)


class Change(NamedTuple):
    """Put `text` in place of `start:end` of a segment. The changes of one segment are sorted and never overlap."""

    start: int
    end: int
    text: str


def applied(text: str, changes: Iterable[Change]) -> str:
    pieces, done = [], 0
    for start, end, replacement in changes:
        pieces += (text[done:start], replacement)
        done = end
    return "".join((*pieces, text[done:]))


def distributed(pieces: Sequence[str], changes: Sequence[Change]) -> list[str]:
    """Change a text that is stored in pieces, such as runs. A replacement goes to the piece where its value began."""
    changed, offset, first = [], 0, 0
    for piece in pieces:
        end, own = offset + len(piece), []
        while first < len(changes) and changes[first].end <= offset:
            first += 1
        index = first
        while piece and index < len(changes) and (change := changes[index]).start < end:
            text = change.text if change.start >= offset else ""
            own.append(Change(max(change.start - offset, 0), min(change.end, end) - offset, text))
            index += 1
        changed.append(applied(piece, own) if own else piece)
        offset = end
    return changed


def describe(place: Place) -> str:
    return ", ".join(f"{kind} {name}".strip() for kind, name in place)
