"""Labelled text, as every reader gives it."""

from dataclasses import dataclass, field
from typing import Final

DIRECT: Final = "DIRECT"
QUASI: Final = "QUASI"
NO_MASK: Final = "NO_MASK"

# The label of a prediction that came without one.
UNTYPED: Final = "PII"
# Labels that say "personal" and no more. As in presidio-evaluator, a token of one agrees with any type.
GENERIC_TYPES: Final = frozenset({UNTYPED, "GENERIC_PII", "ID", "ID_NUM", "NUM", "NUMBER", "PHI"})


@dataclass(frozen=True, slots=True)
class Annotation:
    """A labelled stretch `text[start:end]`, under the label that its source gave it.

    `identifier` is DIRECT, QUASI or NO_MASK in TAB-style data. Mentions of one entity share an `entity_id`.
    """

    start: int
    end: int
    label: str
    identifier: str | None = None
    entity_id: str | None = None
    annotator: str | None = None
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Document:
    """One text and its annotations, which may overlap and keep the order of the file."""

    id: str
    text: str = field(repr=False)
    spans: tuple[Annotation, ...] = ()
    lang: str | None = None
    source: str = "unknown"
