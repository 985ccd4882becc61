"""Limits that turn an oversized or hostile file into a quick refusal."""

from typing import BinaryIO, Final

from inkveil.errors import InputError

MOST_BYTES: Final = 256 * 2**20  # of a file that is read whole, or of one record of a file that streams
MOST_UNPACKED_BYTES: Final = 2**30
MOST_GROWTH: Final = 4  # a file larger than a quarter of that may unpack to this many times its size
MOST_PARTS: Final = 20_000
MOST_NESTED_FILES: Final = 12
MOST_DEPTH: Final = 1_000  # of elements or brackets
MOST_PIXELS: Final = 150_000_000
TOO_LARGE: Final = f"is larger than the limit of {MOST_BYTES // 2**20} MiB. Split it into smaller files"


def read_whole(source: BinaryIO) -> bytes:
    if source.seek(0, 2) > MOST_BYTES:
        raise InputError(TOO_LARGE)
    source.seek(0)
    return source.read()
