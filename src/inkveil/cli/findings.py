"""Findings as lines for programs and logs. They quote the text only when asked to."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from inkveil.cli.messages import harmless_json, one_line
from inkveil.span import Span

FORMAT = 1
LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True, slots=True)
class Finding:
    """A span, with the line and column where it starts. Both count from 1."""

    span: Span
    line: int
    column: int


def locate(text: str, spans: Iterable[Span]) -> Iterator[Finding]:
    line_starts = (match.end() for match in LINE_END.finditer(text))
    line, start, next_start = 1, 0, next(line_starts, None)
    for span in spans:
        while next_start is not None and next_start <= span.start:
            line, start, next_start = line + 1, next_start, next(line_starts, None)
        yield Finding(span, line, span.start - start + 1)


def as_json(path: str, text: str, spans: Iterable[Span], *, explain: bool, values: bool) -> Iterator[str]:
    for finding in locate(text, spans):
        span = finding.span
        row = {
            "format": FORMAT,
            "path": path,
            "line": finding.line,
            "column": finding.column,
            "start": span.start,
            "end": span.end,
            "label": span.label,
            "subtype": span.subtype,
            "score": round(float(span.score), 4),
            "source": span.source,
        }
        if explain:
            row["reason"] = span.reason
        if values:
            row["value"] = text[span.start : span.end]
        yield harmless_json(json.dumps(row, ensure_ascii=False)) + "\n"


def as_list(path: str, text: str, spans: Iterable[Span], *, explain: bool, values: bool) -> Iterator[str]:
    """`path:line:column: LABEL`, which editors and CI logs turn into links."""
    for finding in locate(text, spans):
        span = finding.span
        value = f" {text[span.start : span.end]!r}" if values else ""
        why = f" - {explanation(span)}" if explain else ""
        yield one_line(f"{path}:{finding.line}:{finding.column}: {kind(span)}{value}{why}") + "\n"


def kind(span: Span) -> str:
    return f"{span.label} ({span.subtype})" if span.subtype else span.label


def explanation(span: Span) -> str:
    return f"{span.source}, score {span.score:.2f}" + (f": {span.reason}" if span.reason else "")
