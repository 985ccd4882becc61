"""A row as its layout describes it, before its offsets are checked."""

from dataclasses import dataclass, field, replace
from sys import intern
from typing import Any

from inkveil.evaluate.document import DIRECT, NO_MASK, QUASI, Annotation
from inkveil.evaluate.problems import Problems


class RowError(Exception):
    """A row does not follow its layout. The message quotes nothing from the text."""


@dataclass(slots=True)
class Draft:
    text: str = field(repr=False)
    # Each annotation with the value that the file says it selects, if it says. None for a row that nobody labelled.
    claims: list[tuple[Annotation, str | None]] | None = field(repr=False)
    id: Any = None
    lang: Any = None
    source: Any = None
    # Labels of values that the file lists without offsets and the text does not hold.
    unlocated: tuple[str, ...] = ()


def annotation(
    start: Any,
    end: Any,
    label: Any,
    identifier: Any = None,
    entity_id: Any = None,
    annotator: Any = None,
    score: Any = None,
) -> Annotation:
    if not isinstance(label, str) or not label.strip():
        raise RowError("a span's label is missing, empty or not a string")
    if identifier not in (None, DIRECT, QUASI, NO_MASK):
        raise RowError(f"a span's identifier is none of {DIRECT}, {QUASI} and {NO_MASK}")
    if score is not None and (isinstance(score, bool) or not isinstance(score, int | float) or score != score):
        raise RowError("a span's score is not a number")
    return Annotation(
        _offset(start), _offset(end), intern(label.strip()), identifier, name(entity_id), name(annotator), score
    )


def _offset(given: Any) -> int:
    if type(given) is int:
        return given
    if isinstance(given, float) and given.is_integer():  # Data frames turn integer columns into floats.
        return int(given)
    if isinstance(given, str) and given.isdecimal() and len(given) < 20:
        return int(given)
    raise RowError("a span's start or end is missing or not a whole number")


def name(given: Any) -> str | None:
    """An id or the like as a string, so that 7, 7.0 and "7" are the same."""
    if given is None or isinstance(given, str):
        return given
    if isinstance(given, int | float):
        return str(int(given) if isinstance(given, float) and given.is_integer() else given)
    raise RowError("an id, language or source is neither a string nor a number")


def checked_spans(draft: Draft, place: str, problems: Problems) -> tuple[Annotation, ...]:
    for label in draft.unlocated:
        problems.report("value_not_found", place, f"the value of a {label} entity is not in the text")
    spans = []
    for span, value in draft.claims or ():
        inside = 0 <= span.start < span.end <= len(draft.text)
        if inside and (value is None or draft.text[span.start : span.end] == value):
            spans.append(span)
        elif (repaired := _repair(draft.text, span, value, inside, place, problems)) is not None:
            spans.append(repaired)
    return tuple(spans)


def _repair(
    text: str, span: Annotation, value: str | None, inside: bool, place: str, problems: Problems
) -> Annotation | None:
    which = f"the {span.label} span at {span.start}-{span.end}"
    differs_in_case = inside and value is not None and text[span.start : span.end].casefold() == value.casefold()
    if value and not differs_in_case and (start := _nearest(text, value, span.start)) is not None:
        end = start + len(value)
        problems.report("offset_mismatch", place, f"{which} does not select its value, which is at {start}-{end}")
        return replace(span, start=start, end=end)
    if inside:
        problems.report("offset_mismatch", place, f"{which} does not select its value")
        return span
    return clipped(span, len(text), place, problems)


def clipped(span: Annotation, length: int, place: str, problems: Problems) -> Annotation | None:
    """Report a span that is empty or leaves its text, and give what remains of it."""
    cause = f"the {span.label} span at {span.start}-{span.end} is empty or outside the text of {length} characters"
    problems.report("offset_out_of_range", place, cause)
    start, end = max(span.start, 0), min(span.end, length)
    return replace(span, start=start, end=end) if start < end else None


def _nearest(text: str, value: str, start: int) -> int | None:
    start = min(max(start, 0), len(text))
    found = (text.rfind(value, 0, start + len(value)), text.find(value, start))
    return min((at for at in found if at >= 0), key=lambda at: abs(at - start), default=None)
