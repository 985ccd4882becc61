"""UTF-16 and UTF-32, where nothing but the bytes says that a file is one of them."""

import re

from inkveil.errors import InputError

_SAMPLE = 2**16
_ASCII_RUN = re.compile(rb"[\t\n\r\x20-\x7e]{10,}")
_WORDS = re.compile(rb"[a-z]{3}[ @]|[ @][A-Za-z][a-z]{2}")


def guess(data: bytes) -> str | None:
    """The codec, told from where the zero bytes of Latin letters stand."""
    sample = data[:_SAMPLE]
    if b"\0" not in sample:
        return None
    zeros = [sample[lane::4].count(0) / max(1, len(sample[lane::4])) for lane in range(4)]
    if len(data) % 4 == 0 and min(zeros[1:3]) > 0.5:
        return "utf-32-le" if zeros[3] > zeros[0] else "utf-32-be"
    even, odd = (sample[lane::2].count(0) / max(1, len(sample) // 2) for lane in range(2))
    if len(data) > 1 and abs(even - odd) >= 0.3:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def refuse_mixture(data: bytes) -> None:
    """Text that another program appended to a UTF-16 file would read as Chinese, and so pass unmasked."""
    for run in _ASCII_RUN.finditer(data):
        if _WORDS.search(run[0]):
            raise InputError(
                f"seems to mix UTF-16 with 8-bit text, near byte {run.start():,}. "
                "Split it there, or name the encoding if all of it is UTF-16"
            )
