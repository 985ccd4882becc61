"""Read a system's predictions from a file, and pair them with documents by id."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from inkveil.evaluate.document import UNTYPED, Annotation, Document
from inkveil.evaluate.problems import Problems, UniqueIds
from inkveil.evaluate.readers import fields, placed_documents, with_id
from inkveil.evaluate.readers.brat import is_brat
from inkveil.evaluate.readers.containers import records, sniff
from inkveil.evaluate.readers.draft import Draft, RowError, checked_spans, name
from inkveil.evaluate.readers.layouts import holds_text, read_row
from inkveil.evaluate.readers.native import read_span


@dataclass(slots=True)
class _Row:
    place: str
    claims: list[tuple[Annotation, str | None]] = field(repr=False)
    # Only the hash is kept, because rows that come out of order wait in memory.
    text_hash: int | None


class PredictionFile:
    """Rows are read as far as needed, so a file in the order of the data is never in memory."""

    def __init__(self, path: Path, problems: Problems) -> None:
        self._path, self._problems = path, problems
        self._rows = _rows(path, problems)
        self._waiting: dict[str, _Row] = {}

    def spans_of(self, document: Document) -> tuple[Annotation, ...]:
        row = self._take(document.id)
        if row is None:
            self._problems.report("missing_prediction", str(self._path), f"no prediction for id {document.id!r}")
            return ()
        if row.text_hash not in (None, hash(document.text)):
            self._problems.report("different_text", row.place, "its text differs from that of the labelled document")
        return checked_spans(Draft(document.text, row.claims), row.place, self._problems)

    def _take(self, wanted: str) -> _Row | None:
        if wanted in self._waiting:
            return self._waiting.pop(wanted)
        for identity, row in self._rows:
            if identity == wanted:
                return row
            self._waiting[identity] = row
        return None

    def finish(self, left_out: set[str]) -> None:
        """Report the rows that belong to no document. `left_out` names documents that a sample did not take."""
        for identity, row in chain(self._waiting.items(), self._rows):
            if identity not in left_out:
                self._problems.report("unknown_prediction", row.place, "no labelled document has this id")


def _rows(path: Path, problems: Problems) -> Iterator[tuple[str, _Row]]:
    if path.is_file() and path.stat().st_size == 0:
        return
    if is_brat(path) or sniff(path) == "text":
        for place, document in placed_documents(path, problems):
            yield document.id, _Row(place, [(span, None) for span in document.spans], hash(document.text))
        return
    ids = UniqueIds(problems)
    for position, (place, record) in enumerate(_records(path, problems)):
        try:
            given, claims, text = _read(record)
        except RowError as error:
            cause = str(error)
        else:
            identity = str(position) if given is None else given
            place = f"{place} (id {identity!r})"
            yield ids.claim(identity, place), _Row(place, claims, None if text is None else hash(text))
            continue
        problems.report("unreadable_row", with_id(place, record), cause)


def _records(path: Path, problems: Problems) -> Iterator[tuple[str, Any]]:
    """TAB's predictions are one object of `id: [[start, end], ...]`, which stands for a row an id."""
    rest = records(path, problems)
    start = list(islice(rest, 2))
    only = start[0][1] if len(start) == 1 else None
    if isinstance(only, dict) and "spans" not in only and all(isinstance(spans, list) for spans in only.values()):
        return ((str(path), {"id": identity, "spans": spans}) for identity, spans in only.items())
    return chain(start, rest)


def _read(record: Any) -> tuple[str | None, list[tuple[Annotation, str | None]], str | None]:
    if not isinstance(record, dict):
        raise RowError("not a JSON object")
    if not holds_text(record) or ("spans" in record and "full_text" not in record):
        claims = [read_span(span, UNTYPED) for span in fields.items(record, "spans")]
        text = fields.text(record, "text") if record.get("text") is not None else None
        return name(fields.first(record, "id", "uid", "doc_id")), claims, text
    draft = read_row(record)
    if draft.claims is None:
        raise RowError("holds no predictions; a row where nothing was found needs empty 'spans'")
    return name(draft.id), draft.claims, draft.text
