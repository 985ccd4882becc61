"""One interface to whatever is measured: an anonymizer, a function, or predictions made earlier."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import tee
from numbers import Integral
from pathlib import Path
from typing import Any

from inkveil.anonymizer import Anonymizer
from inkveil.errors import InputError
from inkveil.evaluate.document import UNTYPED, Annotation, Document
from inkveil.evaluate.predictions import PredictionFile
from inkveil.evaluate.problems import Problems
from inkveil.evaluate.readers.draft import Draft, RowError, checked_spans
from inkveil.evaluate.readers.native import read_span
from inkveil.span import Span

System = Anonymizer | Callable[[str], Iterable[Any]] | Mapping[str, Iterable[Any]] | str | os.PathLike[str]


@dataclass(slots=True)
class Prediction:
    spans: Sequence[Annotation]
    # What the system gives at each threshold of a sweep.
    swept: Sequence[Sequence[Annotation | Span]] = ()


class Arm:
    """A system in one run."""

    def __init__(self, system: System, thresholds: Sequence[float], problems: Problems) -> None:
        self._system, self._thresholds, self._problems = system, thresholds, problems
        self._file = PredictionFile(Path(system), problems) if isinstance(system, str | os.PathLike) else None
        self._unused = set(system) if isinstance(system, Mapping) else set()

    def describe(self) -> dict[str, Any]:
        system = self._system
        if isinstance(system, Anonymizer):
            fingerprint = dict(system.fingerprint())
            return {"name": f"inkveil {fingerprint['tier']}", **fingerprint}
        if isinstance(system, str | os.PathLike):
            return {"name": Path(system).name}
        return {"name": getattr(system, "__name__", "predictions")}

    def predict(self, documents: Iterator[Document]) -> Iterator[Prediction]:
        system = self._system
        if not isinstance(system, Anonymizer):
            for document in documents:
                yield self._cut_by_score(self._look_up(document), document)
        elif self._thresholds:
            for document in documents:
                spans, *swept = system.sweep(document.text, [system.policy.threshold, *self._thresholds])
                yield Prediction(self._checked(spans, document), swept)
        else:
            documents, ahead = tee(documents)
            for document, spans in zip(documents, system.detect_many(one.text for one in ahead), strict=True):
                yield Prediction(self._checked(spans, document))

    def finish(self, left_out: set[str]) -> None:
        if self._file is not None:
            self._file.finish(left_out)
        for identity in sorted(self._unused - left_out, key=str):
            self._problems.report("unknown_prediction", f"prediction {identity!r}", "no labelled document has this id")

    def _look_up(self, document: Document) -> Sequence[Annotation]:
        system = self._system
        if self._file is not None:
            return self._file.spans_of(document)
        if callable(system):
            return self._checked(system(document.text), document)
        if not isinstance(system, Mapping):
            raise InputError("a system is an Anonymizer, a function of a text, a mapping by id, or a file's path.")
        if document.id not in system:
            self._problems.report("missing_prediction", "the predictions", f"no prediction for id {document.id!r}")
        self._unused.discard(document.id)
        return self._checked(system.get(document.id, ()), document)

    def _checked(self, spans: Iterable[Any], document: Document) -> Sequence[Annotation]:
        place = f"the prediction for id {document.id!r}"
        try:
            claims = [read_span(_plain(span), UNTYPED) for span in spans]
        except RowError as error:
            raise InputError(f"{place}: {error}.") from None
        return checked_spans(Draft(document.text, claims), place, self._problems)

    def _cut_by_score(self, spans: Sequence[Annotation], document: Document) -> Prediction:
        if self._thresholds and any(span.score is None for span in spans):
            raise InputError(
                f"a sweep needs a score on every span, but the prediction for id {document.id!r} lacks one."
            )
        return Prediction(spans, [[span for span in spans if (span.score or 0) >= least] for least in self._thresholds])


def _plain(span: Any) -> Any:
    """Take any object with `start` and `end`, such as our spans and Presidio's results."""
    if not isinstance(getattr(span, "start", None), Integral):
        return span
    score = getattr(span, "score", None)
    return {
        "start": int(span.start),
        "end": int(span.end),
        "label": getattr(span, "label", None) or getattr(span, "entity_type", None),
        "score": None if score is None else float(score),
    }
