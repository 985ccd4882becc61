"""The results of /analyze, and how they are made disjoint."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

_EXPLANATION = {
    "recognizer": None,
    "pattern_name": None,
    "pattern": None,
    "original_score": None,
    "score": None,
    "textual_explanation": None,
    "score_context_improvement": 0,
    "supportive_context_word": "",
    "validation_result": None,
    "regex_flags": None,
}


@dataclass(slots=True)
class Hit:
    """Of two with the same bounds, the higher `rank` gives the name, and then the higher score."""

    start: int
    end: int
    entity: str
    score: float
    rank: int = 0
    explanation: dict[str, Any] = field(default_factory=dict, repr=False)

    def content(self, *, explained: bool) -> dict[str, Any]:
        return {
            "analysis_explanation": _EXPLANATION | self.explanation | {"score": self.score} if explained else None,
            "end": self.end,
            "entity_type": self.entity,
            "score": self.score,
            "start": self.start,
        }


def disjoint(hits: Iterable[Hit]) -> list[Hit]:
    """A hit loses what an earlier one covers, and lends that one its score: no threshold then uncovers a character."""
    kept: list[Hit] = []
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end, -hit.rank, -hit.score)):
        for earlier in reversed(kept):
            if earlier.end <= hit.start:
                break
            if earlier.start < hit.end:
                earlier.score = max(earlier.score, hit.score)
        if not kept or hit.end > kept[-1].end:
            hit.start = max(hit.start, kept[-1].end) if kept else hit.start
            kept.append(hit)
    return sorted(kept, key=lambda hit: (-hit.score, hit.start))
