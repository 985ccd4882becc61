"""Change some values of a JSON object in its source, so that every other byte stays as it was."""

import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

_BLANKS = re.compile(r"[ \t\r\n]*")
_KEY = re.compile(r'[ \t\r\n]*("[^"\\]*+(?:\\.[^"\\]*+)*+")[ \t\r\n]*:[ \t\r\n]*')
_SEPARATOR = re.compile(r"[ \t\r\n]*([,}])")
# Many readers end a line at these.
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")
# Numbers are never converted: their digits are copied, and there may be more than `int` accepts.
_decode = json.JSONDecoder(parse_int=len, parse_float=len).raw_decode


class RepeatedKeyError(Exception):
    """Readers disagree on which value counts, and the other would stay unmasked."""


class Member(NamedTuple):
    value: Any
    start: int
    end: int


Members = dict[str, Member | None]  # None for a key that occurs more than once


def parse(line: str) -> Members:
    """Raises ValueError unless the line is one JSON object."""
    members, end = _members(line, _after_blanks(line, 0))
    if _after_blanks(line, end) < len(line):
        raise ValueError
    return members


def find(line: str, members: Members, name: str) -> Member | None:
    """A key with a dot in it outranks a nested one. A list on the way is given as it is, so that it is refused."""
    key, _, inner = (name, "", "") if name in members else name.partition(".")
    if key not in members:
        return None
    if (member := members[key]) is None:
        raise RepeatedKeyError(key)
    if not inner or isinstance(member.value, list):
        return member
    return find(line, _members(line, member.start)[0], inner) if isinstance(member.value, dict) else None


def spliced(line: str, changes: Iterable[tuple[int, int, str]]) -> bytes:
    parts: list[str] = []
    done = 0
    for start, end, source in sorted(changes):
        parts += (line[done:start], source)
        done = end
    # A lone surrogate becomes the escape that it came from.
    return "".join((*parts, line[done:])).encode("utf-8", "backslashreplace")


def literal(value: Any, *, ascii_only: bool = False) -> str:
    source = json.dumps(value, ensure_ascii=ascii_only)
    return source if source.isascii() else _LINE_ENDS.sub(lambda match: f"\\u{ord(match[0]):04x}", source)


def encoded(value: Any) -> bytes:
    return literal(value).encode("utf-8", "backslashreplace")


def _members(line: str, start: int) -> tuple[Members, int]:
    members: Members = {}
    if not line.startswith("{", start):
        raise ValueError
    if (separator := _SEPARATOR.match(line, start + 1)) and separator[1] == "}":
        return members, separator.end()
    position = start + 1
    while key := _KEY.match(line, position):
        name = _decode(line, key.start(1))[0]
        value, end = _decode(line, key.end())
        members[name] = None if name in members else Member(value, key.end(), end)
        if not (separator := _SEPARATOR.match(line, end)):
            break
        position = separator.end()
        if separator[1] == "}":
            return members, position
    raise ValueError


def _after_blanks(line: str, start: int) -> int:
    blanks = _BLANKS.match(line, start)
    assert blanks
    return blanks.end()
