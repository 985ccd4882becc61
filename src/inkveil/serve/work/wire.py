"""How messages are written: between the server and its workers, and to clients."""

import json
import pickle
from typing import Final

HEADER_BYTES: Final = 8


def framed(message: object) -> bytes:
    content = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(content).to_bytes(HEADER_BYTES) + content


def as_json(content: object) -> bytes:
    # Escaped to ASCII, because UTF-8 cannot carry a lone surrogate.
    return json.dumps(content, separators=(",", ":")).encode()
