"""Score predictions by the types of a scheme, with the measures of `inkveil eval`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, Final

from inkveil.baselines.scheme import Scheme
from inkveil.errors import InputError
from inkveil.evaluate import Annotation, Document, Settings, evaluate

ANY_TYPE: Final = "PII"
MEASURES: Final = {"precision": "precision", "recall": "recall", "f1": "f1", "f2": "f_beta"}

Predictions = Sequence[Iterable[Annotation]]


class Scorer:
    """Figures count words. Their intervals come from resampling documents, and differences are paired."""

    def __init__(self, documents: Sequence[Document], scheme: Scheme, resamples: int = 1000) -> None:
        self._scheme = scheme
        self._gold = [replace(scheme.gold(one), id=str(number)) for number, one in enumerate(documents)]
        used = {span.label for document in self._gold for span in document.spans}
        self.types = [name for name in scheme.types if name in used]
        if not self.types:
            raise InputError(
                f"the test documents have no span of the types {', '.join(scheme.types) or 'to compare'}. "
                "To compare by their own labels, use --map none"
            )
        self._settings = Settings(maps=[{name: name for name in scheme.types}], resamples=resamples, examples=0)

    def figures(self, predictions: Predictions, supported: Collection[str]) -> dict[str, Any]:
        """A type that is not `supported` has None in place of its figures."""
        report = evaluate(self._gold, self._by_id(predictions), self._settings).to_dict()
        types = {name: _measures(report["by_label"].get(name), "typed") for name in self.types if name in supported}
        return {
            "types": {name: types.get(name) for name in self.types} | {ANY_TYPE: _measures(report, "pii")},
            **{name: _figure(report, "characters", name) for name in ("covered", "excess")},
            "confusion": report["tokens"]["confusion"],
        }

    def differences(self, ours: Predictions, theirs: Predictions) -> dict[str, dict[str, Any]]:
        """Ours minus theirs, by type and measure."""
        report = evaluate(self._gold, self._by_id(ours), self._settings, against=self._by_id(theirs))
        found = report.to_dict()["comparison"]
        groups = {name: (found["by_label"][name], "typed") for name in self.types if name in found["by_label"]}
        return {
            name: {measure: group["differences"].get(f"tokens.{view}.{path}") for measure, path in MEASURES.items()}
            for name, (group, view) in (groups | {ANY_TYPE: (found, "pii")}).items()
        }

    def _by_id(self, predictions: Predictions) -> dict[str, list[dict[str, Any]]]:
        """A type that the test documents never label cannot be judged, so it is left out."""
        return {
            str(number): [
                {"start": span.start, "end": span.end, "label": span.label}
                for span in self._scheme.predicted(spans)
                if span.label in (*self.types, ANY_TYPE)
            ]
            for number, spans in enumerate(predictions)
        }


def _measures(group: dict[str, Any] | None, view: str) -> dict[str, Any]:
    return {measure: _figure(group, "tokens", view, path) for measure, path in MEASURES.items()}


def _figure(group: dict[str, Any] | None, *path: str) -> dict[str, Any]:
    if group is None:
        return {"value": None, "interval": None}
    value: Any = group
    for key in path:
        value = value[key]
    return {"value": value, "interval": group["intervals"].get(".".join(path))}
