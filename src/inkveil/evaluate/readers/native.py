"""Our own rows: {id, text, lang, source, spans: [{start, end, label}]}."""

from typing import Any

from inkveil.evaluate.document import Annotation
from inkveil.evaluate.readers import fields
from inkveil.evaluate.readers.draft import Draft, RowError, annotation
from inkveil.evaluate.readers.fields import Row

FORMAT_VERSION = 1


def read_native(row: Row) -> Draft:
    if type(version := row.get("inkveil_format", FORMAT_VERSION)) is not int or version != FORMAT_VERSION:
        raise RowError(f"this version of inkveil reads only 'inkveil_format' {FORMAT_VERSION}")
    claims = None if row.get("spans") is None else [read_span(span) for span in fields.items(row, "spans")]
    lang = fields.first(row, "lang", "language")
    return Draft(fields.text(row, "text"), claims, row.get("id"), lang, row.get("source"))


def read_span(span: Any, default_label: str | None = None) -> tuple[Annotation, str | None]:
    """Read an object, or a list of start, end and label."""
    if not isinstance(span, dict):
        if isinstance(span, list | tuple) and len(span) in (2, 3):
            return annotation(span[0], span[1], span[2] if len(span) == 3 else default_label), None
        raise RowError("a span is not an object with 'start', 'end' and 'label'")
    get = span.get
    label = get("label") or get("entity_type") or default_label
    found = annotation(
        get("start"), get("end"), label, get("identifier"), get("entity_id"), get("annotator"), get("score")
    )
    return found, fields.stated_value(span, "text", "value") if "text" in span or "value" in span else None
