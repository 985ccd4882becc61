"""Speak to the user on standard error, and keep foreign text from steering the terminal."""

import re
import sys

# Control characters but for tab and line feed, line separators, direction overrides and lone surrogates.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """Spell out, as `\\x1b`, each character that a terminal would obey or could not show."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def harmless_json(document: str) -> str:
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", document)


def one_line(text: str) -> str:
    return harmless(" ".join(text.split("\n")))


def say(message: str) -> None:
    if sys.stderr:
        print(f"inkveil: {one_line(message)}", file=sys.stderr)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
