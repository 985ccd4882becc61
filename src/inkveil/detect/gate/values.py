"""Numbers and codes that belong to things: orders, versions, timestamps, prices and doses."""

import re

from inkveil.detect.gate.code import is_identifier
from inkveil.detect.rules.ages import is_length_of_time
from inkveil.detect.rules.amounts import is_amount, number_end
from inkveil.detect.rules.cues import OPERATIONAL, Cue, cues_after, cues_before, is_operational
from inkveil.detect.rules.page import Page
from inkveil.span import Span

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_TIMESTAMP = re.compile(
    r"(?:\d{4}-\d\d-\d\d[t ])?(?<![\d:])[0-2]?\d:[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?(?:z|[+-]\d\d:?\d\d)?(?![\d:])"
)
_VERSION = re.compile(r"(?:\bv|[a-z](?:==|>=|@))\d+(?:\.\d+){1,3}(?:-(?:rc|beta|alpha)[.\d]*)?")
_PREFIXED = re.compile(r"\b(?:(?:ord|order|inv|sku|po|rma|txn|trk|cve|err|req|art|lot)[-_#]\d[\w-]*|1z[0-9a-z]{16}\b)")
_DOSE = re.compile(r"\d+(?:[.,]\d+)? ?(?:mg|mcg|µg|ml|kg|mmol|mmhg|iu|ui)\b[/a-z]*")
_CODE_START = re.compile(r"(?:[aA0]|[-_./](?=[aA0]))*+")  # read backwards
_MORE_GROUPS = re.compile(r"(?: 0{2,}+(?![aA]))*+")  # read backwards
_NOT_PERSONAL = OPERATIONAL | {"other_date", "case", "phone_hint"}
_LONGEST = 80


def is_operational_value(page: Page, span: Span) -> bool:
    start, end = span.start, span.end
    if end - start > _LONGEST:
        return False
    if "0" not in page.shape[start:end] and span.label != "AGE":
        return (
            span.label != "SECRET" and not span.validated and is_identifier(page, start, end) and not _cued(page, start)
        )
    if span.label == "ADDRESS" and " " in page.shape[start:end]:
        return False
    # A tagger may have marked only the end of a code, whose cue stands before its start.
    code_start = page.behind(_CODE_START, start, 40)
    cues = cues_before(page, page.behind(_MORE_GROUPS, code_start, 30)) or cues_after(page, end)
    if cues and _settles_it(page, span, cues):
        return True
    if any(
        cue.kind not in _NOT_PERSONAL and not cue.gap and (cue.numbered or cue.kind not in ("holder", "record"))
        for cue in cues
    ):
        return False
    if span.label == "AGE" and is_length_of_time(page, start, end):
        return True
    return _has_operational_form(page, span, code_start, cues)


def _cued(page: Page, start: int) -> bool:
    return any(cue.kind not in _NOT_PERSONAL for cue in cues_before(page, start, 0))


def _settles_it(page: Page, span: Span, cues: list[Cue]) -> bool:
    """Whether the nearest cue is operational, and is for a value such as this one."""
    cue = cues[0]
    if not is_operational(cue) or page.text.startswith(("+", "(+"), span.start):
        return False
    if span.label == "IP":
        # Logs say "request 203.0.113.7" and "error 203.0.113.7" of real addresses.
        return cue.kind == "version" or (cue.kind == "thing" and cue.numbered and span.subtype != "ipv6")
    if span.label in ("BIRTH_DATE", "USERNAME", "SECRET", "ADDRESS") and not (cue.numbered or cue.kind == "product"):
        return False
    if cue.kind == "version":
        return "." in page.text[span.start : span.end] or span.label != "PHONE"
    if cue.kind == "thing" and not cue.numbered:
        # "About my order, 020 7946 0382" and "phone for the order: 020…" do not give the order's number.
        is_apart = (
            "," in page.text[max(0, span.start - 3) : span.start]
            or "\n" in page.text[max(0, span.start - 3) : span.start]
        )
        return not is_apart and all(other.kind in OPERATIONAL or other.kind == "holder" for other in cues)
    return True


def _has_operational_form(page: Page, span: Span, code_start: int, cues: list[Cue]) -> bool:
    start, end = span.start, span.end
    if not span.validated and page.shape[start] == "0" and span.label != "ADDRESS":
        figures_end = number_end(page, code_start if page.shape[code_start] == "0" else start)
        if figures_end >= end and is_amount(page, code_start, figures_end):
            return True
    if span.source == "rule":
        patterns = [_UUID, _VERSION, _PREFIXED]
    else:
        patterns = [_VERSION, _PREFIXED, _DOSE]
        if all(cue.kind in _NOT_PERSONAL for cue in cues):
            patterns += [_UUID] if span.label == "SECRET" else [_UUID, _TIMESTAMP]
        if page.text[start:end].startswith(("$", "€", "£")) and number_end(page, start + 1) == end:
            return True
    low, high = max(0, start - 36), end + 36
    return any(
        match.start() <= start and end <= match.end()
        for pattern in patterns
        for match in pattern.finditer(page.plain, low, high)
    )
