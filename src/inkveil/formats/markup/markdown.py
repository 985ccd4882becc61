"""Markdown. markdown-it-py tells the blocks apart. It gives no offsets within a line, so `inline` reads those."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, BinaryIO, NamedTuple

from markdown_it import MarkdownIt

from inkveil.formats.editor import Editor
from inkveil.formats.markup import encodings, front_matter, html, inline
from inkveil.formats.markup.captions import Captions
from inkveil.formats.markup.document import Document
from inkveil.formats.markup.labels import LABEL, Labels
from inkveil.formats.markup.prose import Prose
from inkveil.formats.segments import Place

_KINDS = {"fence": "code", "code_block": "code", "html_block": "html", "tr_open": "row", "inline": "text"}
_HEADINGS = {"thead_open": "heading row", "heading_open": "heading"}
_CONTAINERS = re.compile(r"(?:[ \t]++|>|(?:[-+*]|\d{1,3}[.)])(?=[ \t]))*+")
_HEADING_OR_TASK = re.compile(r"(?:#{1,6}[ \t]++|\[[ xX]\][ \t]++)?")
_DEFINITION = re.compile(rf"\[(?P<label>{LABEL})\]:\s*+{inline.TARGET}[ \t]*+(?=[\r\n]|\Z)", re.VERBOSE)
_FOOTNOTE = re.compile(r"\[(?P<label>\^[^\s\[\]]{1,200})\]:[ \t]*+")
_CELL = re.compile(r"(?:[^|\\\r\n]++|\\.?)*+\|?")
_LINE_END = re.compile(r"\r\n?|\n")


class _Block(NamedTuple):
    kind: str
    start: int
    end: int


def rewrite(source: BinaryIO, target: BinaryIO, editor: Editor) -> None:
    encodings.rewrite_markup(source, target, editor, lambda document, _: _Reader(document).read(), declares=False)


class _Reader:
    def __init__(self, document: Document) -> None:
        self._document, self._source, self._text = document, document.source, document.source.text
        self._blocks = list(_blocks(self._text, front_matter.read(document, self._source)))
        defined = (self._definition(block) for block in self._blocks)
        self._labels = Labels(document, (self._source.part(*found.span("label")) for found in defined if found))
        self._prose = Prose(self._source, self._labels.defined)
        self._captions = Captions()
        self._within: Place = (("section", 0),)
        self._sections = 0
        self._after_blank = False

    def read(self) -> None:
        done = 0
        for block in self._blocks:
            kind, start, end = block.kind, max(block.start, done), block.end
            if start >= end:
                continue
            if found := self._definition(block):
                self._labels.rewrite(self._source.part(*found.span("label")))
                if found.re is _DEFINITION:
                    inline.read_target(self._document, self._source, found, self._within)
                start = done = found.end()
            if kind == "heading":
                self._begin_section()
            if kind in ("heading", "text", "other"):
                self._read_text(start, end)
                continue
            self._end_passage()
            if kind == "code":
                self._document.add(self._source.part(start, end), self._within)
            elif kind == "html":
                html.read(self._document, self._source.part(start, end), self._within)
            else:
                self._read_row(start, end, is_heading=kind == "heading row")
        self._end_passage()

    def _definition(self, block: _Block) -> re.Match[str] | None:
        if block.kind not in ("text", "other"):
            return None
        start = _skip(_CONTAINERS, self._text, block.start)
        found = _DEFINITION.match(self._text, start) if block.kind == "other" else None
        return _FOOTNOTE.match(self._text, start) or found

    def _read_text(self, start: int, end: int) -> None:
        start = _skip(_HEADING_OR_TASK, self._text, _skip(_CONTAINERS, self._text, start))
        end = start + len(self._text[start:end].rstrip())
        if self._prose.length:
            self._prose.gap("\n" if start < end or not self._after_blank else "", start)
        self._after_blank = start >= end
        if start < end:
            inline.Inline(self._document, self._labels, self._prose, start, end, self._within).read()

    def _begin_section(self) -> None:
        self._end_passage()
        self._document.pause(self._source)
        self._sections += 1
        self._within = (("section", self._sections),)

    def _read_row(self, start: int, end: int, *, is_heading: bool) -> None:
        if is_heading:
            self._captions.tag("table", {}, closing=True)
            self._captions.tag("table", {}, closing=False)
        self._captions.tag("tr", {}, closing=False)
        start = _skip(re.compile(r"[ \t>]*+\|?"), self._text, start)
        table, row = self._document.record = self._captions.row or (0, 0)
        for column, cell in enumerate(_CELL.finditer(self._text, start, end), 1):
            if cell[0]:
                self._captions.tag("th" if is_heading else "td", {}, closing=False)
                stop = cell.end() - (cell[0].endswith("|") and not cell[0].endswith("\\|"))
                within = (("table", table), ("row", row), ("column", column))
                inline.Inline(self._document, self._labels, self._prose, cell.start(), stop, within).read()
                self._captions.text(self._prose.text)
                self._document.column = table, column
                self._end_passage(self._captions.cue, within, is_heading=is_heading)
                self._document.column = None
        self._document.record = None

    def _end_passage(self, cue: str = "", within: Place = (), *, is_heading: bool = False) -> None:
        prose, self._prose = self._prose, Prose(self._source, self._labels.defined)
        self._document.add(prose.stripped(), within or self._within, cue, structural=is_heading)


def _blocks(text: str, start: int) -> Iterator[_Block]:
    """Every line from `start` on is in one block. A line that the parser passes over is one of the kind "other"."""
    lines = [start, *(match.end() for match in _LINE_END.finditer(text, start)), len(text)]
    environment: dict[str, Any] = {}
    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"], ignoreInvalid=True)
    done, previous = 0, ""
    for token in parser.parse(text[start:], environment):
        if token.map and token.type in _KINDS and token.map[0] >= done:
            first, last = token.map[0], min(token.map[1], len(lines) - 1)
            yield from (_Block("other", *line) for line in pairwise(lines[done : first + 1]))
            kind = _HEADINGS.get(previous, _KINDS[token.type])
            # Footnotes that follow one another make one paragraph.
            notes = (line for line in lines[first + 1 : last] if kind == "text" and _FOOTNOTE.match(text, line))
            yield from (_Block(kind, *part) for part in pairwise([lines[first], *notes, lines[last]]))
            done = last
        previous = token.type
    yield from (_Block("other", *line) for line in pairwise(lines[done:]))


def _skip(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start
