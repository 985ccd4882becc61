"""Find a scope's stand-ins in new text. The cost depends on the text, not on how many the scope holds."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from inkveil.replace.by_value import LONGEST, search_key
from inkveil.replace.encryption import Cipher, record_key
from inkveil.replace.numbering import entity_key
from inkveil.replace.spelling import WORD
from inkveil.replace.store import BY_VALUE, Ledger, Record
from inkveil.replace.tokens import TOKEN, may_become_token

_BRACKET = re.compile(r"\[")
# In logs, a word may follow the letter that ends "\n" or a colour code.
_BRACKET_OR_WORD = re.compile(r"\[|(?P<escape>\\[nrt]?|\x1b(?:\[[0-9;]{0,20}m?)?)|(?<![^\W_])[^\W_]+")


class Found(NamedTuple):
    """A stand-in and its value, which is None if the scope does not have it."""

    start: int
    end: int
    label: str
    value: str | None
    verbatim: bool = False


class Undecided(NamedTuple):
    """The text from `start` on may be the beginning of a stand-in."""

    start: int


class Finder:
    def __init__(self, ledger: Ledger, cipher: Callable[[], Cipher | None], labels: Collection[str]) -> None:
        self._ledger, self._cipher = ledger, cipher
        self._labels = {*labels, *(ledger.get("counts") or ())}
        self._starts = _BRACKET_OR_WORD if ledger.begins(BY_VALUE) else _BRACKET

    def scan(self, text: str, position: int, *, final: bool) -> Iterator[Found | Undecided]:
        """From left to right, the longest at each place. Nothing follows an `Undecided`."""
        while start := self._starts.search(text, position):
            if start.lastgroup:
                found, position = self._after_escape(text, start, final), start.start() + 1
            else:
                found, position = (self._token if start[0] == "[" else self._fake)(text, start, final), start.end()
            if isinstance(found, Found):
                position = found.end
            if found:
                yield found
            if isinstance(found, Undecided):
                return

    def _token(self, text: str, bracket: re.Match[str], final: bool) -> Found | Undecided | None:
        start = bracket.start()
        if not (token := TOKEN.match(text, start)):
            return Undecided(start) if not final and may_become_token(text, start, self._labels) else None
        label = token["label"].upper()
        if token["marks"]:
            return Found(*token.span(), label, f"[{token[0][2:]}")
        if token["payload"]:
            if record := self._ledger.get(record_key(label, token["payload"])):
                value = next(iter(record["values"]), None)
            else:
                value = cipher.opened(label, token["payload"]) if (cipher := self._cipher()) else None
        elif label in self._labels:
            values = (self._ledger.get(entity_key(label, token["number"])) or {}).get("values", ())
            place = int(token["spelling"] or 1)
            value = values[place - 1] if 1 <= place <= len(values) else None
        else:
            return None
        return Found(*token.span(), label, *(value or (None, False)))

    def _after_escape(self, text: str, escape: re.Match[str], final: bool) -> Found | Undecided | None:
        if escape.end() == len(text) and not final:
            return Undecided(escape.start())
        word = WORD.match(text, escape.end()) if escape[0][-1].isalpha() else None
        found = self._fake(text, word, final) if word else None
        return Undecided(escape.start()) if isinstance(found, Undecided) else found

    def _fake(self, text: str, first: re.Match[str], final: bool) -> Found | Undecided | None:
        start, longest = first.start(), None
        word: re.Match[str] | None = first
        while word and word.end() - start <= LONGEST:
            end = word.end()
            key = search_key(text[start:end])
            begins = self._ledger.begins(key)
            record = self._ledger.get(key) if begins else None
            if record:
                longest = _found(text, start, end, record)
            # A German genitive or an English plural.
            elif key[-1] == "s" and (record := self._ledger.get(key[:-1])) and record["label"] == "PERSON":
                longest, begins = _found(text, start, end - 1, record), begins or end == len(text)
            if not begins:
                return longest
            word = WORD.search(text, end, start + LONGEST + 1)
            is_last = word is None and len(text) - start <= LONGEST
            if is_last and not final and (end == len(text) or self._ledger.begins(search_key(text[start:]))):
                return Undecided(start)
        return longest


def _found(text: str, start: int, end: int, record: Record) -> Found:
    """The value that was written exactly so, or else the first."""
    values = record["values"]
    chosen = next((value for value in values if value[2] == text[start:end]), values[0] if values else (None, False))
    return Found(start, end, record["label"], chosen[0], chosen[1])
