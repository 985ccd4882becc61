"""What running one system leaves: its spans and costs, or the reason why there are none."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Final

from inkveil.evaluate import Annotation

DONE: Final = "done"
FAILED: Final = "failed"
NOT_INSTALLED: Final = "not installed"


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """Times are CPU seconds. `spans` has a list of (start, end, label) for each test document."""

    status: str = DONE
    reason: str | None = None
    labels: list[str] = field(default_factory=list)
    spans: list[list[tuple[int, int, str]]] = field(default_factory=list, repr=False)
    training_seconds: float | None = None
    seconds: float | None = None
    size: int | None = None
    details: dict[str, Any] = field(default_factory=dict)

    def annotations(self) -> list[list[Annotation]]:
        return [[Annotation(*span) for span in spans] for spans in self.spans]

    def to_json(self) -> str:
        return json.dumps(asdict(self))
