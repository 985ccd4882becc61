"""The exports of Label Studio and doccano."""

from dataclasses import replace
from typing import Any

from inkveil.evaluate.document import Annotation
from inkveil.evaluate.readers import fields
from inkveil.evaluate.readers.draft import Draft, RowError, annotation
from inkveil.evaluate.readers.fields import Row
from inkveil.evaluate.readers.native import read_span

Claims = list[tuple[Annotation, str | None]]


def read_label_studio(row: Row) -> Draft:
    data = fields.mapping(row, "data")
    key = next((key for key in ("annotations", "completions") if row.get(key)), None)
    passes = [one for one in fields.objects(row, key) if not one.get("was_cancelled")] if key else []
    claims: Claims = []
    for number, one in enumerate(passes, 1):
        annotator = _annotator(one.get("completed_by"), number) if len(passes) > 1 else None
        for result in fields.objects(one, "result"):
            # Choices, ratings and relations mark no text.
            if result.get("type", "labels") == "labels":
                claims += _region(fields.mapping(result, "value"), annotator)
    text = fields.text(data, _text_key(data))
    identity = fields.first(data, "document_id") or row.get("id")
    return Draft(
        text, _in_code_points(text, claims) if passes else None, identity, data.get("lang"), data.get("source")
    )


def _annotator(user: Any, number: int) -> Any:
    return (user.get("id") if isinstance(user, dict) else user) or f"pass {number}"


def _text_key(data: Row) -> str:
    strings = [key for key, value in data.items() if isinstance(value, str)]
    if "text" in data or not strings:
        return "text"
    if len(strings) > 1:
        raise RowError("'data' has several strings and none is called 'text'")
    return strings[0]


def _region(value: Row, annotator: Any = None) -> Claims:
    start, end, stated = fields.needed(value, "start"), fields.needed(value, "end"), fields.stated_value(value, "text")
    if not (labels := fields.items(value, "labels")):
        raise RowError("a region has no label")
    return [(annotation(start, end, label, annotator=annotator), stated) for label in labels]


def _in_code_points(text: str, claims: Claims) -> Claims:
    """Browsers count an emoji as two. Convert the offsets when the stated values show that they were counted so."""
    if all(value is None or text[span.start : span.end] == value for span, value in claims):
        return claims
    index_of_unit = [index for index, sign in enumerate(text) for _ in range(1 + (sign > "\uffff"))] + [len(text)]
    if not all(0 <= span.start <= span.end < len(index_of_unit) for span, _ in claims):
        return claims
    moved = [
        (replace(span, start=index_of_unit[span.start], end=index_of_unit[span.end]), value) for span, value in claims
    ]
    return moved if all(text[span.start : span.end] == value for span, value in moved) else claims


def read_flat_export(row: Row) -> Draft:
    """Read doccano's two forms, and Label Studio's JSON-MIN, which shares their keys."""
    text = fields.text(row, "text")
    key = next((key for key in ("entities", "label", "labels") if row.get(key) is not None), None)
    claims: Claims = []
    for span in fields.items(row, key) if key else ():
        if isinstance(span, dict) and "start_offset" in span:
            claims.append((annotation(span["start_offset"], span.get("end_offset"), span.get("label")), None))
        elif isinstance(span, dict) and "labels" in span:
            claims += _region(span)
        else:
            claims.append(read_span(span))
    # JSON-MIN leaves the key out when an annotator found nothing.
    labelled = key is not None or "annotation_id" in row
    return Draft(
        text, _in_code_points(text, claims) if labelled else None, row.get("id"), row.get("lang"), row.get("source")
    )
