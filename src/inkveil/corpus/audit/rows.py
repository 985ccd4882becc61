"""The documents to audit, with what their fields say about them."""

import heapq
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from inkveil.corpus.audit.files import data_files, file_records
from inkveil.corpus.shards.listing import File
from inkveil.errors import InputError
from inkveil.evaluate.problems import Problems
from inkveil.evaluate.sampling import text_digest
from inkveil.replace.lexicon import guess_language, pool

HARMLESS, HARMFUL, UNLABELLED = TRUTHS = ("harmless", "harmful", "unlabelled")
_KNOWN_LABELS = {
    **dict.fromkeys(["toxic", "hate", "hateful", "offensive", "offense", "abusive", "harmful", "unsafe"], HARMFUL),
    **dict.fromkeys(["benign", "harmless", "neither", "other", "neutral", "normal", "safe", "clean"], HARMLESS),
    **dict.fromkeys(["nontoxic", "nottoxic", "nonhateful", "nothate", "notoffensive", "false", "no"], HARMLESS),
    **dict.fromkeys(["true", "yes"], HARMFUL),
}
_USUAL_FIELDS = {
    "text": ("text",),
    "label": ("label",),
    "domain": ("domain", "source"),
    "language": ("lang", "language"),
    "group": ("group", "target"),
}
_LONGEST_NAME = 80
_WORD, _READ_TO_GUESS = re.compile(r"\w+"), 1000
_ABSENT = object()


@dataclass(frozen=True, slots=True)
class Row:
    text: str = field(repr=False)
    truth: str = UNLABELLED
    domain: str = "all"
    language: str = "unknown"
    groups: tuple[str, ...] = ()
    place: str = ""


@dataclass(frozen=True, kw_only=True)
class Fields:
    """Where a record keeps each thing, if not under its usual name, and what its labels mean."""

    text: str | None = None
    label: str | None = None
    domain: str | None = None
    language: str | None = None
    group: str | None = None
    harmful: Sequence[str] = ()
    harmless: Sequence[str] = ()
    assume: str | None = None  # one of TRUTHS for every row, whatever its label


def read_rows(
    paths: Sequence[str], fields: Fields | None = None, *, sample: int | None = None, problems: Problems | None = None
) -> Iterator[Row]:
    """With `sample`, each file gives only the rows whose texts have the lowest SHA-256, so that nobody chose them."""
    reader = _Reader(fields or Fields(), problems or Problems())
    for file in data_files(paths):
        rows = reader.rows(file)
        yield from rows if sample is None else heapq.nsmallest(sample, rows, key=lambda row: text_digest(row.text))
    reader.check_fields_were_used(paths)


class _Reader:
    def __init__(self, fields: Fields, problems: Problems) -> None:
        self._fields, self._problems = fields, problems
        self._meanings = {_plain(label): HARMFUL for label in fields.harmful}
        if self._meanings.keys() & map(_plain, fields.harmless):
            raise InputError("a label cannot be both harmful and harmless")
        self._meanings |= {_plain(label): HARMLESS for label in fields.harmless}
        self._unseen_labels = {_plain(label): label for label in (*fields.harmful, *fields.harmless)}
        self._unseen_fields = {name for role in _USUAL_FIELDS if (name := getattr(fields, role))}

    def rows(self, file: File) -> Iterator[Row]:
        name = file.relative.partition("/")[0].partition(".")[0]
        for place, record in file_records(file, self._fields.text or "text", self._problems):
            if not isinstance(text := self._value(record, "text"), str):
                cause = f"has no string in the field {self._fields.text or 'text'!r}; name another with --text-field"
                self._problems.report("unreadable_row", place, cause)
            elif (truth := self._truth(self._value(record, "label"))) is None:
                cause = "has an unknown label; say what labels mean with --harmful and --harmless, or use --assume"
                self._problems.report("unknown_label", place, cause)
            else:
                domain, language, groups = (_names(self._value(record, key)) for key in ("domain", "language", "group"))
                yield Row(
                    text, truth, (*domain, name)[0], language[0] if language else _guessed_language(text), groups, place
                )

    def check_fields_were_used(self, paths: Iterable[str]) -> None:
        if self._unseen_fields:
            raise InputError(f"{', '.join(paths)}: no row has the field {min(self._unseen_fields)!r}")
        if self._unseen_labels and not self._fields.assume:
            raise InputError(f"{', '.join(paths)}: no row has the label {min(self._unseen_labels.values())!r}")

    def _value(self, record: Any, role: str) -> Any:
        given = getattr(self._fields, role)
        names = [given] if given else [prefix + name for prefix in ("", "metadata.") for name in _USUAL_FIELDS[role]]
        for name in names:
            if (value := _at(record, name)) is not _ABSENT:
                self._unseen_fields.discard(name)
                return value
        return None

    def _truth(self, label: Any) -> str | None:
        if self._fields.assume or label is None or not str(label).strip():
            return self._fields.assume or UNLABELLED
        plain = _plain(label)
        if self._meanings:
            self._unseen_labels.pop(plain, None)
            others = HARMLESS if not self._fields.harmless else HARMFUL if not self._fields.harmful else None
            return self._meanings.get(plain, others)
        try:
            share = float(plain)
        except ValueError:
            return _KNOWN_LABELS.get(plain)
        return None if not 0 <= share <= 1 else HARMFUL if share >= 0.5 else HARMLESS


def _guessed_language(text: str) -> str:
    words = set(_WORD.findall(text[:_READ_TO_GUESS].lower()))
    language = guess_language(words)
    return "unknown" if words.isdisjoint(pool(language, "common")) else f"{language} (guessed)"


def _at(record: Any, name: str) -> Any:
    """A field by its name in any case, or by a dotted path into nested objects."""
    if not isinstance(record, Mapping):
        return _ABSENT
    if name in record:
        return record[name]
    outer, dot, inner = name.partition(".")
    if dot:
        return _at(record.get(outer), inner)
    return next((value for key, value in record.items() if str(key).strip().casefold() == name.casefold()), _ABSENT)


def _plain(label: Any) -> str:
    try:
        return repr(float(str(label)))
    except ValueError:
        return "".join(sign for sign in str(label).casefold() if sign not in "-_" and not sign.isspace())


def _names(value: Any) -> tuple[str, ...]:
    values = value if isinstance(value, list) else [value]
    names = (_host_or_name(str(each).strip()) for each in values if isinstance(each, str | int | float))
    return tuple(dict.fromkeys(name[:_LONGEST_NAME] for name in names if name))


def _host_or_name(value: str) -> str:
    try:
        return (urlsplit(value).hostname if "://" in value else None) or value
    except ValueError:
        return "unknown"
