"""HTML. Text flows across inline tags as it does on the page, and every other place that holds text is read too."""

from __future__ import annotations

import re
from collections import Counter
from typing import BinaryIO

from inkveil.formats.editor import Editor
from inkveil.formats.markup import css, dtd, encodings, payloads, references, script, tags, values, vocabulary
from inkveil.formats.markup.captions import Captions
from inkveil.formats.markup.cues import likeliest
from inkveil.formats.markup.document import Document
from inkveil.formats.markup.passage import Passage
from inkveil.formats.segments import Place

_MOST_LAYERS = 40
_PASSAGE_BLOCKS = 100
_FIELDS = frozenset({"table", "tr", "td", "th", "dl", "dt", "dd", "label", "title", "input", "textarea", "select"})
_CONTROLS = frozenset({"input", "textarea", "select"})
_RAW = {name: re.compile(rf"</{name}(?=[\s/>])", re.IGNORECASE) for name in ("script", "style", "textarea", "xmp")}
_NEW_WORD = re.compile(r"[A-ZÀ-Þ][a-zß-ÿ]|\+\d")
_WORDLESS_DECLARATION = re.compile(
    r"""doctype\s+html(?:\s+public\s+"-//(?:W3C|IETF)//DTD[\w ./]+"(?:\s+"http://www\.w3\.org/[\w./-]+")?)?\s*"""
    r"""|\[(?:endif|if [!\w ()|&]{1,40})\]|xml(?:\s+(?:version|encoding|standalone)\s*=\s*["'][\w.-]+["'])+\s*\??""",
    re.IGNORECASE,
)


def rewrite(source: BinaryIO, target: BinaryIO, editor: Editor) -> None:
    encodings.rewrite_markup(source, target, editor, read, declares=True)


def read(document: Document, source: Passage, within: Place = (), cue: str = "") -> None:
    if source.depth > _MOST_LAYERS:
        document.add(source, within, cue)
    else:
        _Reader(document, source, within, cue).read()


def in_comment(text: str) -> str:
    return re.sub(r"(^-?|--!?)>", r"\1&gt;", text)


class _Reader:
    def __init__(self, document: Document, source: Passage, within: Place, cue: str) -> None:
        self._document, self._source, self._within, self._outer_cue = document, source, within, cue
        self._flow = Passage(source)
        self._captions = Captions()
        self._field: tuple[str, str] | None = None  # the element that names its content, and that name
        self._counts: Counter[str] = Counter()
        self._element = self._begun_at = "start"
        self._blocks = 0
        self._control = ""
        self._preformatted = 0
        self._closed = ""  # the inline element that ended since the last text
        self._sibling = ""  # the same, once another has begun
        self._target = ""  # of the latest link

    def read(self) -> None:
        text, done, position = self._source.text, 0, 0
        tokens = re.compile(
            rf"""<!--(?:-?>|(?P<comment>.*?)(?:--!?>|\Z)) | <!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)
            | <[!?](?P<declaration>[^>]*+)>? | {tags.TAG}""",
            re.VERBOSE | re.DOTALL,
        )
        while token := tokens.search(text, position):
            position = token.end()
            tag = tags.parse(token) if token["name"] else None
            if tag and (tag.is_text or not token["end"]):
                continue
            self._text(done, token.start())
            if tag:
                position = self._tag(tag)
            elif token["cdata"] is not None:
                self._flow.add(token["cdata"], *token.span("cdata"), dtd.in_cdata)
            elif token["comment"]:
                comment = self._source.whole(*token.span("comment"), in_comment)
                self._counts["!"] += 1
                values.read(self._document, comment, (*self._within, ("comment", self._counts["!"])))
            elif token["declaration"] and not _WORDLESS_DECLARATION.fullmatch(token["declaration"]):
                self._document.add(self._source.part(*token.span("declaration"), references.in_text), self._within)
            done = position
        self._text(done, len(text))
        self._end_passage()

    def _text(self, start: int, end: int) -> None:
        text, flow = self._source.text, self._flow
        if not self._preformatted and flow.last in ("", " ", "\n"):
            start = end - len(text[start:end].lstrip(" \t\r\n\f"))
        if start == end:
            return
        # Elements side by side are often set apart by their style alone.
        if self._sibling and flow.last.isalnum() and (self._sibling == "a" or _NEW_WORD.match(text, start, end)):
            flow.gap(" " if text[start].strip() else "", start)
        if self._closed != "a" or text[start:end].strip():
            self._closed = ""
        self._sibling = ""
        flow.decode(start, end, references.PREFORMATTED if self._preformatted else references.FLOWING)

    def _tag(self, tag: tags.Tag) -> int:
        """Read the tag, and the content of a raw element. Tells where to go on."""
        name, end = tag.name, tag.match.end()
        opens = not tag.closing and not tag.match["attributes"].endswith("/")
        if not tag.closing:
            self._counts[name] += 1
            self._element = f"{name}[{self._counts[name]}]"
        within = (*self._within, ("element", self._element))
        field = self._field_of(tag) if opens else ""
        if name in _FIELDS or field or (tag.closing and self._field and self._field[0] == name):
            self._end_passage()
            self._field = (name, field) if field else None
            self._captions.tag(name, tag.values, closing=tag.closing)
        elif name in vocabulary.BLOCKS:
            self._break_line(tag.match.start())
        elif tag.closing:
            self._closed = name
        elif name == self._closed == "a" and tag.values.get("href", "") != self._target:
            self._break_line(tag.match.start())  # no value runs on from one link's text into another's
        elif self._closed and self._flow.last != " ":
            self._sibling = "a" if name == self._closed == "a" else "other"
        if name == "a" and opens:
            self._target = tag.values.get("href", "")
        if name == "pre":
            self._preformatted = max(0, self._preformatted + (-1 if tag.closing else 1))
        if name in _CONTROLS and not tag.closing:
            self._control = likeliest(self._captions.take_label(), *tag.names)
            self._field = (name, self._control) if name == "select" else None
        cue = self._control if name in _CONTROLS or name == "option" else likeliest(*tag.names)
        tags.read_attributes(self._document, self._source, tag, within, cue)
        return self._raw(tag, within) if name in _RAW and opens else end

    def _field_of(self, tag: tags.Tag) -> str:
        if tag.name in ("meta", "link", "img"):
            return ""
        if tag.is_known or "-" in tag.name or self._flow.last not in ("", "\n"):
            return tag.values.get("itemprop", "")
        return "" if tag.name.startswith(("st1:", "ix:")) else tag.name.rpartition(":")[2]

    def _raw(self, tag: tags.Tag, within: Place) -> int:
        source, start = self._source, tag.match.end()
        found = _RAW[tag.name].search(source.text, start)
        end = found.start() if found else source.length
        if tag.name == "style":
            css.read(self._document, source.part(start, end), within)
        elif tag.name == "textarea":
            values.read(self._document, source.decoded(start, end, references.PREFORMATTED), within, self._control)
        elif tag.name == "script" and re.search(r"^$|script|json|module|importmap", tag.values.get("type", "").lower()):
            script.read(self._document, source.part(start, end), within)
        else:
            values.read(self._document, source.part(start, end, lambda text: text.replace("</", "&lt;/")), within)
        return end

    def _break_line(self, at: int) -> None:
        self._blocks += 1
        if self._blocks > _PASSAGE_BLOCKS or self._captions.is_waiting:
            self._end_passage()
        elif self._flow.last not in ("", "\n"):
            self._flow.gap("\n", at)

    def _end_passage(self) -> None:
        document, flow, within = self._document, self._flow.stripped(), (*self._within, ("text from", self._begun_at))
        self._flow, self._begun_at, self._blocks = Passage(self._source), self._element, 0
        if flow.length:
            is_caption = self._captions.is_caption(flow.text)
            cue = likeliest(self._field[1], self._captions.cue) if self._field else self._captions.cue
            document.record = self._captions.row and (self._within, self._captions.row)
            if "\n" in flow.text or not payloads.read(document, flow, within, cue):
                document.add(flow, within, cue or self._outer_cue, structural=is_caption)
            self._captions.text(flow.text)
        if self._begun_at != within[-1][1]:
            document.pause(self._source)
