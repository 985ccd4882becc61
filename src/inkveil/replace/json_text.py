"""Read and write values inside JSON source without parsing it, so that every other byte stays."""

import json
import re
from typing import NamedTuple

_OPENING = re.compile(r'\s*+(?:[\[{]\s*+)++"')
_NEEDS_ESCAPES = re.compile(r'["\\\x00-\x1f]')
_ESCAPE = re.compile(r'\\(?:u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|["\\/bfnrt])')
_UNFINISHED_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{0,3})?")


def opens_like_json(text: str) -> bool:
    return bool(_OPENING.match(text))


def is_json(text: str) -> bool:
    if not opens_like_json(text):
        return False
    try:
        json.loads(text, parse_int=str)
    except (ValueError, RecursionError):
        return False
    return True


def needs_escapes(value: str) -> bool:
    return bool(_NEEDS_ESCAPES.search(value))


def with_escapes(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)[1:-1]


class Unescaped(NamedTuple):
    """`offsets` holds the place in the source of each character of `text`, and of its end."""

    text: str
    offsets: list[int] | range


def unescaped(source: str, *, final: bool) -> Unescaped:
    """Unless `final`, an escape that is cut short at the end is left out."""
    if "\\" not in source:
        return Unescaped(source, range(len(source) + 1))
    pieces: list[str] = []
    offsets: list[int] = []
    done = 0
    for escape in _ESCAPE.finditer(source):
        pieces += (source[done : escape.start()], json.loads(f'"{escape[0]}"'))
        offsets += range(done, escape.start() + 1)
        done = escape.end()
    last = source.rfind("\\", done)
    end = last if not final and last >= 0 and _UNFINISHED_ESCAPE.fullmatch(source, last) else len(source)
    return Unescaped("".join((*pieces, source[done:end])), [*offsets, *range(done, end + 1)])


def distinct(key: str, taken: dict[str, int]) -> str:
    """Two people's keys must not become one key, or a parser would drop a value."""
    taken[key] = taken.get(key, 0) + 1
    return key if taken[key] == 1 else f"{key} ({taken[key]})"
