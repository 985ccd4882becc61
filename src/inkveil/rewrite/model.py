"""What the rewriter needs of a model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Reply:
    text: str = field(repr=False)
    cut_off: bool = False
    refused: bool = False


class Model(Protocol):
    # Tells models apart in a cache of replies.
    identity: str
    # The most characters in a piece, and whether a piece may hold several sentences.
    longest: int
    packs: bool

    def complete(self, pieces: Sequence[str], labels: Collection[str]) -> list[Reply]:
        """One reply for each piece. `labels` are the kinds of value to replace."""
