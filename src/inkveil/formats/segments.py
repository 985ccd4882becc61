"""What a format hands over, and what it gets back."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from inkveil.replace.render import Change, applied
from inkveil.span import Span

__all__ = ["Change", "Finding", "Place", "Segment", "applied", "describe", "distributed"]

# Steps from the outside in, such as (("sheet", "Staff"), ("cell", "B2")).
Place = tuple[tuple[str, str | int], ...]


@dataclass(slots=True)
class Segment:
    """A stretch of text as a reader sees it: no escapes, no markup.

    `cue` is the heading, key or field name that it stands under. `label` says that all of it is such a value, as a
    document's author is a PERSON. `joined` marks file names and links, where signs stand for spaces. `origin` is where
    it stands in the decoded file, if that is text: one offset if it stands there verbatim, or else one for each
    character and for its end. A `structural` text, such as a key, is what programs rely on, so masking it takes more
    evidence. Segments with one `record` are fields of one thing; by default, those whose places differ in the last
    step. Cells with one `column` stand above one another, which tells something where there is no heading. A
    `loose_column`, as Markdown and JSON have, serves only to tell whether a table's first row is a header. A key has
    `key_of`: its object, and the key that this stands under.
    """

    text: str = field(repr=False)
    place: Place = field(repr=False)
    cue: str = field(default="", repr=False)
    label: str | None = None
    joined: bool = False
    origin: int | Sequence[int] | None = field(default=None, repr=False)
    structural: bool = False
    record: Hashable = field(default=None, repr=False)
    column: Hashable = field(default=None, repr=False)
    loose_column: Hashable = field(default=None, repr=False)
    key_of: tuple[Hashable, str] | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Finding:
    """`span` indexes `text`, which is what stands at `place`. `offsets` index the decoded file, where that is text."""

    place: str
    span: Span
    text: str = field(repr=False)
    offsets: tuple[int, int] | None = None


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
