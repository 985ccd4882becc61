"""The result of a run."""

import copy
from typing import Any, Final

from inkveil.errors import InputError, describe_unknown

FORMAT: Final = {"format": "inkveil-evaluation", "version": 1}
VIEWS: Final = ("characters", "tokens", "spans", "entities")


def flat_figures(group: dict[str, Any]) -> dict[str, Any]:
    """The figures of a report, or of one label, language or source in it, by their dotted paths."""
    flat: dict[str, Any] = {}

    def walk(path: str, node: Any) -> None:
        if not isinstance(node, dict):
            flat[path] = node
        elif path != "tokens.confusion":
            for key, child in node.items():
                walk(f"{path}.{key}", child)

    for view in VIEWS:
        walk(view, group[view])
    return flat


class Report:
    """Figures are fractions. One with nothing to divide by is None."""

    def __init__(self, content: dict[str, Any]) -> None:
        self._content = content

    def __repr__(self) -> str:
        return f"Report({self._content['system']['name']!r}, {self._content['documents']} documents)"

    def figure(self, path: str) -> float | None:
        """Look up a figure such as "characters.covered" or "tokens.pii.recall"."""
        figures = flat_figures(self._content)
        if path not in figures:
            raise InputError(describe_unknown("figure", path, figures))
        value: float | None = figures[path]
        return value

    def threshold_for(self, coverage: float) -> float | None:
        """The swept threshold with the lowest excess among those that reach this coverage, if any does."""
        if not self._content.get("sweep"):
            raise InputError("this run swept no thresholds.")
        reaching = [point for point in self._content["sweep"] if (point["covered"] or 0) >= coverage]
        best = min(
            reaching, key=lambda one: (one["excess"] or 0, -(one["covered"] or 0), -one["threshold"]), default=None
        )
        if best is not None and best["excess"] is None:  # Excess is unknown here, and masking least is the best guess.
            best = reaching[-1]
        return None if best is None else float(best["threshold"])

    def to_dict(self) -> dict[str, Any]:
        """What `inkveil eval --json` prints."""
        return copy.deepcopy(self._content)

    def to_html(self) -> str:
        """One page that loads nothing and runs no script."""
        from inkveil.evaluate.render.html import page

        return page(self._content)
