"""Rewrite a text file of any size, a block at a time. Every byte outside the changes stays."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import BinaryIO, NamedTuple

from inkveil.errors import InputError
from inkveil.formats import binary, limits, western, wide
from inkveil.formats.editor import Editor
from inkveil.formats.segments import Change, Segment, applied
from inkveil.formats.text import WESTERN, chosen_codec

BLOCK = 2**18
AS_TEXT = "To read it as plain text, use --as text"


class Reading(NamedTuple):
    """The `segments` of the first `length` characters. `respell` turns their changes into changes of those."""

    length: int
    segments: Sequence[Segment]
    respell: Callable[[Sequence[Sequence[Change]]], list[Change]]


# Takes the text not yet read, its offset in the file, and whether it is the last.
Reader = Callable[[str, int, bool], Reading]


class TextStream:
    def __init__(self, source: BinaryIO, encoding: str | None) -> None:
        self._source = source
        source.seek(0)
        sample = source.read(2**16)
        binary.refuse_known_binary(sample)
        self.mark, codec = chosen_codec(sample, encoding)
        # As in plain text, UTF-8 may hold stray bytes of Windows-1252.
        self._errors = "strict" if encoding or codec not in (None, "utf-8") else "surrogateescape"
        self._guessed = not encoding
        self.codec = codec or (WESTERN if self._is_western() else "utf-8")

    def blocks(self) -> Iterator[str]:
        """Stray bytes come as surrogate escapes; see `legible`."""
        decoder = codecs.getincrementaldecoder(self.codec)(self._errors)
        position = len(self.mark)
        for data in chain(self._raw_blocks(), [b""]):
            if self._guessed and self.codec.startswith("utf-16"):
                wide.refuse_mixture(data)
            try:
                text = western.decode(data) if self.codec == WESTERN else decoder.decode(data, not data)
            except UnicodeError as error:
                at = position + getattr(error, "start", 0)
                raise InputError(f"is not valid {self.codec} at byte {at:,}") from None
            if "\0" in text:
                raise InputError(f"is binary, not text (there is a NUL within {BLOCK:,} bytes of byte {position:,})")
            position += len(data)
            yield text

    def encode(self, text: str) -> bytes:
        try:
            return western.encode(text) if self.codec == WESTERN else text.encode(self.codec, self._errors)
        except UnicodeError:
            raise InputError(f"a replacement cannot be written in {self.codec}. Save the file as UTF-8") from None

    def _raw_blocks(self) -> Iterator[bytes]:
        self._source.seek(len(self.mark))
        return iter(partial(self._source.read, BLOCK), b"")

    def _is_western(self) -> bool:
        has_strays = False
        for block in self._raw_blocks():
            block += self._source.readline(BLOCK)  # so that no character is cut
            if not block.isascii():
                if western.holds_utf8(western.escape_strays(block)) or _is_utf8(block):
                    return False
                has_strays = True
        return has_strays


def legible(text: str) -> str:
    return text if text.isascii() or _is_clean(text) else western.read_strays(text)


def head_of(sample: bytes, encoding: str | None) -> str:
    """The beginning of a text, for telling its format. Raises if it is no text."""
    binary.refuse_known_binary(sample)
    mark, codec = chosen_codec(sample, encoding)
    text = sample[len(mark) :].decode(codec or "utf-8", "replace")
    binary.refuse_unreadable(text)
    return text


def readings(stream: TextStream, read: Reader) -> Iterator[tuple[str, Reading]]:
    """Each reading with the text that it covers."""
    held: list[str] = []
    offset = length = wanted = 0
    blocks = stream.blocks()
    block: str | None = next(blocks)
    while block is not None:
        held.append(block)
        length += len(block)
        block = next(blocks, None)
        # A long record is read again only when there is twice as much of it, which keeps the cost linear.
        if block is not None and (length < wanted or not block):
            continue
        text = "".join(held)
        reading = read(legible(text), offset, block is None)
        yield text[: reading.length], reading
        held, offset, length = [text[reading.length :]], offset + reading.length, length - reading.length
        wanted = min(2 * length, limits.MOST_BYTES + 1)
        if length > limits.MOST_BYTES:
            raise InputError(f"has a record or an unclosed quote of more than {limits.MOST_BYTES // 2**20} MiB")


def rewrite_stream(stream: TextStream, target: BinaryIO, editor: Editor, read: Reader) -> None:
    if editor.writes:
        target.write(stream.mark)
    for text, reading in readings(stream, read):
        changes = editor.edit(reading.segments)
        if editor.writes:
            target.write(stream.encode(applied(text, reading.respell(changes))))


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeError:
        return False
    return True


def _is_clean(text: str) -> bool:
    try:
        text.encode()
    except UnicodeError:
        return False
    return True
