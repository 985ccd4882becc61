"""The layouts of presidio-evaluator, TAB, Nemotron-PII, ai4privacy and Gretel."""

import re
from dataclasses import replace

from inkveil.evaluate.document import Annotation
from inkveil.evaluate.readers import fields
from inkveil.evaluate.readers.draft import Draft, annotation
from inkveil.evaluate.readers.fields import Row
from inkveil.evaluate.readers.native import read_span

_WORD_PAIR = re.compile(r"\w\w")


def read_presidio_evaluator(row: Row) -> Draft:
    claims = [
        (
            annotation(*(fields.needed(span, key) for key in ("start_position", "end_position", "entity_type"))),
            fields.stated_value(span, "entity_value"),
        )
        # Its own loader takes a missing or null list to mean that there is nothing to find.
        for span in (fields.objects(row, "spans") if row.get("spans") is not None else [])
    ]
    about = row["metadata"] if isinstance(row.get("metadata"), dict) else {}
    return Draft(fields.text(row, "full_text"), claims, about.get("id"), about.get("lang"), about.get("source"))


def read_tab(row: Row) -> Draft:
    keys = ("start_offset", "end_offset", "entity_type", "identifier_type", "entity_id")
    annotators = fields.mapping(row, "annotations")
    claims = [
        (
            replace(annotation(*(fields.needed(mention, key) for key in keys)), annotator=annotator),
            fields.stated_value(mention, "span_text"),
        )
        for annotator in annotators
        for mention in fields.objects(fields.mapping(annotators, annotator), "entity_mentions")
    ]
    return Draft(fields.text(row, "text"), claims if annotators else None, row["doc_id"], "en", "tab")


def read_nemotron(row: Row) -> Draft:
    claims = [read_span(span) for span in fields.items(row, "spans")]
    return Draft(fields.text(row, "text"), claims, row["uid"], "en", "nemotron")


def read_ai4privacy(row: Row) -> Draft:
    claims = [read_span(span) for span in fields.items(row, "privacy_mask")]
    text = fields.text(row, "source_text")
    return Draft(text, claims, fields.first(row, "uid", "id"), row.get("language"), "ai4privacy")


def read_gretel_finance(row: Row) -> Draft:
    claims = [read_span(span) for span in fields.items(row, "pii_spans")]
    text = fields.text(row, "generated_text")
    return Draft(text, claims, fields.first(row, "id", "index"), row.get("language"), "gretel-finance")


def read_gretel_values(row: Row) -> Draft:
    """This layout lists values without offsets. Every occurrence counts, except inside a longer value."""
    text = fields.text(row, "text")
    entities = {
        (str(fields.needed(entity, "entity")), str(label)): None
        for entity in fields.objects(row, "entities")
        for label in fields.items(entity, "types")[:1] or [""]
    }
    taken = bytearray(len(text))
    spans: list[Annotation] = []
    unlocated = []
    for value, label in sorted(entities, key=lambda entity: -len(entity[0])):
        starts = _occurrences(text, value)
        if not starts:
            unlocated.append(label)
        free = [start for start in starts if 0 in taken[start : start + len(value)]]
        for start in free or starts[:1]:
            taken[start : start + len(value)] = b"\1" * len(value)
            spans.append(annotation(start, start + len(value), label))
    spans.sort(key=lambda span: span.start)
    return Draft(text, [(span, None) for span in spans], row["uid"], "en", "gretel-en-v1", tuple(unlocated))


def _occurrences(text: str, value: str) -> list[int]:
    """Whole-word occurrences, or failing those, any."""
    starts = [match.start() for match in re.finditer(re.escape(value), text)] if value else []
    whole = [
        start
        for start in starts
        if not any(at and _WORD_PAIR.match(text, at - 1) for at in (start, start + len(value)))
    ]
    return whole or starts
