"""Change the keys, strings and numbers of JSON source one by one, so that it stays JSON and keeps its layout."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace

from inkveil.replace.json_text import distinct, unescaped
from inkveil.span import Span

# Takes a text without escapes, and the spans that lie in it.
Edit = Callable[[str, list[Span]], str]

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?")
_TOKEN = re.compile(rf'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<colon>\s*+:)?|{_NUMBER.pattern}|[{{}}]')
_CONTAINER = re.compile(r"\s*+[\[{]")
_BLANKS = re.compile(r"[ \t\r\n]*+")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_MOST_LAYERS = 8
_decode = json.JSONDecoder(parse_int=str).raw_decode


def edited(text: str, spans: Sequence[Span], edit: Edit, *, bare: bool = False, layer: int = 0) -> str:
    """`edit` gets each scalar of JSON or JSON Lines, or else the whole text. With `bare`, a lone scalar is JSON too."""
    # A password such as "[1984]" is one value, though it parses.
    is_one_value = len(spans) == 1 and spans[0].end - spans[0].start == len(text) and not bare
    if is_one_value or layer >= _MOST_LAYERS or not _parses(text, bare=bare):
        return edit(text, list(spans))
    ascii_only = "\\u" in text and text.isascii()
    pieces: list[str] = []
    objects: list[dict[str, int]] = []
    done = 0
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            objects.append({})
        elif token[0] == "}":
            objects.pop()
        else:
            old, own = _read(token, spans)
            new = edited(old, own, edit, layer=layer + 1)
            unique = distinct(new, objects[-1]) if token["colon"] else new
            if new != old:
                stays_number = not token["string"] and _NUMBER.fullmatch(new)
                pieces += (text[done : token.start()], new if stays_number else _quoted(unique, ascii_only))
                done = token.end("string") if token["string"] else token.end()
    return "".join((*pieces, text[done:]))


def looks_like_parameter(key: str) -> bool:
    return key.isidentifier() and key[0].islower()


def _parses(text: str, *, bare: bool) -> bool:
    # Several scalars in a row, such as "212 867 5309", are prose.
    if not (_CONTAINER.match(text) or (bare and _TOKEN.fullmatch(text.strip()))):
        return False
    position = 0
    while blanks := _BLANKS.match(text, position):
        if blanks.end() == len(text):
            return True
        if position and not _CONTAINER.match(text, position):
            break
        try:
            position = _decode(text, blanks.end())[1]
        except (ValueError, RecursionError):
            break
    return False


def _read(token: re.Match[str], spans: Sequence[Span]) -> tuple[str, list[Span]]:
    """A scalar's text, and its share of the spans."""
    start, end = (token.start() + 1, token.end("string") - 1) if token["string"] else token.span()
    text, offsets = unescaped(token.string[start:end], final=True)
    own: list[Span] = []
    for span in spans[bisect_right(spans, start, key=_end) : bisect_left(spans, end, key=_start)]:
        # A value that runs on over brackets and commas does not take a parameter's name with it.
        if token["colon"] and looks_like_parameter(text) and span.start < start - 1:
            continue
        first = max(bisect_right(offsets, span.start - start) - 1, own[-1].end if own else 0)
        last = min(bisect_left(offsets, span.end - start), len(text))
        if first < last:
            own.append(replace(span, start=first, end=last))
    return text, own


def _start(span: Span) -> int:
    return span.start


def _end(span: Span) -> int:
    return span.end


def _quoted(text: str, ascii_only: bool) -> str:
    return json.dumps(text, ensure_ascii=ascii_only or bool(_LONE_SURROGATE.search(text)))
