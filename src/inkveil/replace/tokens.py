"""The bracketed stand-ins that can be turned back, and the escaping of text that only looks like one."""

import re
from collections.abc import Collection, Iterator
from typing import Final

from inkveil.replace.render import Change

ESCAPE_MARK: Final = "!"
# In any letter case: [PERSON_1], [PERSON_1.2] and [PERSON:1<base32>]. The marks after the bracket are escapes.
TOKEN: Final = re.compile(
    r"\[(?P<marks>!*+)(?P<label>[a-z][a-z0-9_]*?)"
    r"(?:_(?P<number>[0-9]{1,15})(?:\.(?P<spelling>[0-9]{1,9}))?|:(?P<payload>1[a-z2-7]{26,}+))\]",
    re.IGNORECASE | re.ASCII,
)
_UNFINISHED_ESCAPE = re.compile(r"\[!++[a-z0-9_.:]*+", re.IGNORECASE | re.ASCII)
_UNFINISHED_ENDING = re.compile(r"_(?:[0-9]{1,15}(?:\.[0-9]{0,9})?)?|:(?:1[A-Z2-7]*+)?")


def escapes(text: str, start: int, end: int, labels: Collection[str]) -> Iterator[Change]:
    """Give one more mark to whatever `restore` would change in a stretch, so that it can take that one off instead."""
    for token in TOKEN.finditer(text, start, end):
        if token["marks"] or token["payload"] or token["label"].isupper() or token["label"].upper() in labels:
            yield Change(*token.span(), f"[{ESCAPE_MARK}{token[0][1:]}")


def may_become_token(text: str, start: int, labels: Collection[str]) -> bool:
    """Whether more text could make a token of everything from the bracket at `start` on."""
    if _UNFINISHED_ESCAPE.fullmatch(text, start):
        return True
    if text.find("[", start + 1) >= 0:
        return False
    tail = text[start + 1 :].upper()
    return any(
        label.startswith(tail) or (tail.startswith(label) and _UNFINISHED_ENDING.fullmatch(tail, len(label)))
        for label in labels
    )
