"""Read a file in the encoding that it declares, and write it back in the same."""

import codecs
import re
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO

from inkveil.errors import InputError
from inkveil.formats import limits
from inkveil.formats.editor import Editor
from inkveil.formats.markup.document import Document
from inkveil.formats.markup.passage import Passage
from inkveil.formats.segments import applied
from inkveil.formats.text import TextFile, decode
from inkveil.span import Span

_DECLARATION = re.compile(
    rb"""<\?xml\s[^>]{0,200}?encoding\s*=\s*["']([\w.:-]+)|<meta\s[^>]{0,200}?charset\s*=\s*["']?([\w.:-]+)""",
    re.IGNORECASE,
)
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_HEAD = 8192
_WESTERN = ("ascii", "iso8859-1", "cp1252")
_NOT_CHARSETS = ("unicode-escape", "raw-unicode-escape", "punycode", "idna", "undefined")


def codec_of(charset: str) -> str | None:
    try:
        b"a".decode(charset, "ignore")
        name = codecs.lookup(charset).name
    except (LookupError, ValueError):
        return None
    return None if name in _NOT_CHARSETS else name


def fits(text: str, codec: str) -> bool:
    try:
        text.encode(codec)
    except UnicodeError:
        return False
    return True


def decode_declared(data: bytes, codec: str | None) -> TextFile:
    """Labels are often wrong. A mark, or bytes that can only be UTF-8 or UTF-16, outrank a Western or UTF label."""
    if codec is None or codec.startswith(("utf-8", "utf-16", "utf-32")):
        if codec and codec != "utf-8" and b"\0" in data:
            return decode(data, codec)
        return decode(data)
    if codec in _WESTERN:
        return decode(data, "cp1252") if data.isascii() and b"\0" not in data else decode(data)
    if not data.isascii():
        with suppress(UnicodeError):
            data.decode("utf-8")
            return decode(data)
    try:
        return decode(data, codec)
    except InputError:
        if b"\0" in data:
            raise
    # Some codecs have several spellings of one text, which plain text refuses, since it promises the same bytes.
    try:
        return TextFile(data.decode(codec), codec)
    except UnicodeError:
        raise InputError(f"is not valid {codec}, the encoding that it declares") from None


def rewrite_markup(
    source: BinaryIO, target: BinaryIO, editor: Editor, read: Callable[[Document, Passage], None], *, declares: bool
) -> None:
    data = limits.read_whole(source)
    codec = _declared(data) if declares else None
    file = decode(data, editor.options.encoding) if editor.options.encoding else decode_declared(data, codec)
    narrow = codec if codec in _WESTERN and file.encoding == "cp1252" else file.encoding
    document = Document(file.text, editor, codec=narrow)
    read(document, document.source)
    changes = document.finish()
    if not changes:
        target.write(data)
        return
    changes = [change._replace(text=referenced(change.text, narrow)) for change in changes]
    spans = [Span(start, end, "CODE") for start, end, _ in changes if start < end]
    target.write(file.encode(applied(file.text, changes), spans))


def referenced(text: str, codec: str) -> str:
    """`text`, with a character reference for whatever `codec` cannot write."""
    return "".join(each if fits(each, codec) else f"&#{ord(each)};" for each in text) if not text.isascii() else text


def _declared(data: bytes) -> str | None:
    found = _DECLARATION.search(_COMMENT.sub(b"", data[:_HEAD]))
    return codec_of((found[1] or found[2]).decode()) if found else None
