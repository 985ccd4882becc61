"""Windows-1252, alone or as stray bytes among UTF-8."""

import codecs
import re
from array import array
from collections.abc import Sequence

# Python's codec rejects five bytes. Windows and browsers read them as the control characters of the same number.
_CHARACTERS = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))
_BYTES = codecs.charmap_build(_CHARACTERS)
_STRAYS = {0xDC00 + byte: _CHARACTERS[byte] for byte in range(128, 256)}

_MULTIBYTE = r"[^\x00-\x7f\udc80-\udcff]"
_LONE_RARE_CHARACTER = re.compile(rf"[\u01c0-\u1dff\u3000-\ud7ff](?<!{_MULTIBYTE}.)(?!{_MULTIBYTE})")
_AFTER_A_WORD = frozenset("\xa0«»‘’“”…–—®²°·".encode("cp1252"))


def decode(data: bytes) -> str:
    return codecs.charmap_decode(data, "strict", _CHARACTERS)[0]


def encode(text: str) -> bytes:
    return codecs.charmap_encode(text, "strict", _BYTES)[0]


def escape_strays(data: bytes) -> str:
    """Decode UTF-8, keeping each byte that is not UTF-8 as one surrogate escape."""
    return _LONE_RARE_CHARACTER.sub(_escape_accident, data.decode("utf-8", "surrogateescape"))


def holds_utf8(escaped: str) -> bool:
    return re.search(_MULTIBYTE, escaped) is not None


def find_strays(escaped: str) -> Sequence[int]:
    return array("L", (match.start() for match in re.finditer(r"[\udc80-\udcff]", escaped)))


def read_strays(escaped: str) -> str:
    return escaped.translate(_STRAYS)


def _escape_accident(match: re.Match[str]) -> str:
    # An accented letter before closing punctuation can be valid UTF-8 by chance: „Strauß“, « André ».
    data = match[0].encode()
    return data.decode("ascii", "surrogateescape") if _AFTER_A_WORD.issuperset(data[1:]) else match[0]
