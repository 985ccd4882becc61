"""A tagger has no words to go by in a key or a bare number, and masking either one wrongly breaks the file's use."""

import re
from collections.abc import Iterable
from dataclasses import replace

from inkveil.formats.headings import is_personal, kind_of
from inkveil.formats.people import WORD, holds_common_name, is_common_name, is_group
from inkveil.formats.segments import Segment
from inkveil.span import Span

_NUMBER = re.compile(r"-?(?:0|[1-9]\d*+)(?:[.,]\d++)?(?:[eE][+-]?\d++)?")
_HOST = re.compile(r"(?:[a-z0-9-]++\.)+(?:com|org|net|edu|gov|io|eu|uk|de|at|ch|fr|it|es|example)")
_SURE_OF_A_KEY = 0.9
_LONGEST_SMALL_WORD = 4
_MOST_NAMES = 20


def credible(segment: Segment, kind: str, spans: list[Span]) -> Iterable[Span]:
    if segment.joined:  # where "Ada_Roth_2024" is no user name, and Ada Roth should get her own stand-in
        names = [span for span in spans if span.label == "PERSON"]
        spans = [span for span in spans if span.label != "USERNAME" or _is_ruled(span) or not _holds_any(span, names)]
    if segment.structural:
        return (span for span in spans if _is_ruled(span) or _is_name_in_key(segment, span))
    if segment.joined:  # such as the "org" of an address
        return (span for span in spans if _is_ruled(span) or not _is_small_word(segment.text[span.start : span.end]))
    if not is_personal(kind) and _NUMBER.fullmatch(segment.text):
        # A number under a bare "id" is as a rule a database's key for a row.
        is_own = kind in ("id", "time")
        kept = (
            span for span in spans if span.validated or (_is_ruled(span) and not (is_own and span.source == "rule"))
        )
        return (replace(span, start=0, end=len(segment.text)) for span in kept)
    return spans


def without_things(segment: Segment, kind: str, spans: list[Span]) -> list[Span]:
    """Less what a tagger took for personal, but is a place, a product, a team, a server or the date of an event."""
    return [span for span in spans if _is_ruled(span) or not _is_thing(segment, kind, span)]


def names_a_thing(segment: Segment, kind: str, span: Span) -> bool:
    """Whether a name is that of a state, a colour or a product, going by its heading."""
    text, value = segment.text, segment.text[span.start : span.end]
    if kind == "ware":
        # A bare "name" beside an article's number may still be its buyer's.
        enough = any if kind_of(segment.cue) == "name" else all
        return not span.start and not (" " in value and enough(map(is_common_name, WORD.findall(value))))
    return kind in ("category", "with_street") and value == text.strip() and " " not in value


def _is_thing(segment: Segment, kind: str, span: Span) -> bool:
    text, value = segment.text, segment.text[span.start : span.end]
    if span.label == "PERSON":
        return names_a_thing(segment, kind, span) or is_group(text if kind == "holder" else value)
    if span.label in ("EMAIL", "USERNAME") and not is_personal(kind):
        return _HOST.fullmatch(value) is not None and not holds_common_name(value)
    return span.label in ("BIRTH_DATE", "AGE") and kind in ("time", "other_date") and value == text


def _is_ruled(span: Span) -> bool:
    return span.source in ("rule", "policy") or span.validated


def _holds_any(span: Span, others: list[Span]) -> bool:
    return any(span.start <= other.start and other.end <= span.end for other in others[:_MOST_NAMES])


def _is_small_word(value: str) -> bool:
    return len(value) <= _LONGEST_SMALL_WORD and value.isalpha() and value.islower() and not is_common_name(value)


def _is_name_in_key(segment: Segment, span: Span) -> bool:
    value = segment.text[span.start : span.end]
    if span.label != "PERSON" or kind_of(value) or not (segment.joined or span.score >= _SURE_OF_A_KEY):
        return False
    words = WORD.findall(value)
    if len(words) > 1 and span.score >= _SURE_OF_A_KEY and (segment.joined or all(map(str.istitle, words))):
        return True
    return holds_common_name(value)
