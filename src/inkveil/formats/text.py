"""Plain text. Decoding and encoding change no byte: the encoding, its mark and every line end stay."""

import codecs
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from io import BytesIO

from inkveil.errors import InputError
from inkveil.formats import binary, western, wide
from inkveil.span import Span

# The mark of UTF-32 LE begins with that of UTF-16 LE, so it comes first.
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
WESTERN = "cp1252"


@dataclass(frozen=True, slots=True)
class TextFile:
    """The `text` of a file, without its byte-order `mark`, and what it takes to write the file again."""

    text: str = field(repr=False)
    encoding: str
    mark: bytes = b""
    # In a UTF-8 file, the offsets in `text` of the characters that were stray Windows-1252 bytes.
    _strays: Sequence[int] = field(default=(), repr=False)

    def encode(self, text: str, spans: Sequence[Span] = ()) -> bytes:
        """The file with `text` in place of its own. Stray bytes outside `spans`, which index the old text, stay."""
        if self._strays:
            data = BytesIO()
            data.writelines(self._with_strays(text, spans))
            return data.getvalue()
        try:
            return self.mark + (western.encode(text) if self.encoding == WESTERN else text.encode(self.encoding))
        except UnicodeError:
            raise InputError(f"a replacement cannot be written in {self.encoding}. Save the file as UTF-8") from None

    def _with_strays(self, text: str, spans: Sequence[Span]) -> Iterator[bytes]:
        yield self.mark
        starts = [0, *(span.end for span in spans)]
        ends = [*(span.start for span in spans), len(self.text)]
        done = 0
        for start, end in zip(starts, ends, strict=True):
            kept = self.text[start:end]
            found = text.rfind(kept, done) if start and end == len(self.text) else text.find(kept, done)
            if found < 0:
                break
            yield text[done:found].encode()
            yield from self._original_bytes(start, end)
            done = found + len(kept)
        yield text[done:].encode()

    def _original_bytes(self, start: int, end: int) -> Iterator[bytes]:
        for stray in self._strays[bisect_left(self._strays, start) : bisect_left(self._strays, end)]:
            yield self.text[start:stray].encode() + western.encode(self.text[stray])
            start = stray + 1
        yield self.text[start:end].encode()


def decode(data: bytes, encoding: str | None = None) -> TextFile:
    """Read `data` in the encoding that its mark names, else in `encoding`, else in the one its bytes show."""
    binary.refuse_known_binary(data)
    mark, codec = chosen_codec(data, encoding)
    if not encoding and codec in (None, "utf-8"):
        file = _decode_narrow(data, mark)
    else:
        assert codec is not None
        file = _decode_exactly(data, codec, mark, guessed=not (mark or encoding))
    binary.refuse_unreadable(file.text)
    if not encoding and file.encoding.startswith("utf-16"):
        wide.refuse_mixture(data)
    return file


def chosen_codec(data: bytes, encoding: str | None) -> tuple[bytes, str | None]:
    """The byte-order mark, and the codec unless it is an 8-bit one that only all the bytes can tell."""
    mark = next((mark for mark in MARKS if data.startswith(mark)), b"")
    return mark, MARKS.get(mark) or (_choose_byte_order(codec_name(encoding), data) if encoding else wide.guess(data))


def codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {encoding!r}. Try utf-8, utf-16-le, cp1252, cp850 or mac-roman.") from None
    return codecs.lookup(encoding).name


def _choose_byte_order(codec: str, data: bytes) -> str:
    """Python's codecs of these names would add a mark that the file does not have."""
    if codec in ("utf-16", "utf-32"):
        return f"{codec}-be" if wide.guess(data) == f"{codec}-be" else f"{codec}-le"
    return codec.removesuffix("-sig")


def _decode_narrow(data: bytes, mark: bytes) -> TextFile:
    body = data[len(mark) :]
    try:
        return TextFile(body.decode("utf-8"), "utf-8", mark)
    except UnicodeDecodeError:
        pass
    escaped = western.escape_strays(body)
    if mark or western.holds_utf8(escaped):
        return TextFile(western.read_strays(escaped), "utf-8", mark, western.find_strays(escaped))
    return TextFile(western.decode(body), WESTERN)


def _decode_exactly(data: bytes, codec: str, mark: bytes, *, guessed: bool) -> TextFile:
    body = data[len(mark) :]
    try:
        file = TextFile(western.decode(body) if codec == WESTERN else body.decode(codec), codec, mark)
    except UnicodeError as error:
        problem = f"not valid {codec} at byte {len(mark) + getattr(error, 'start', 0):,}"
        raise InputError(f"is binary, or {problem}" if guessed else f"is {problem}") from None
    if not codec.startswith(("utf-8", "utf-16", "utf-32")) and file.encode(file.text) != data:
        raise InputError(f"cannot be written back unchanged in {codec}. Save the file as UTF-8")
    return file
