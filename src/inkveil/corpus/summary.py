"""The account of a run: what became of every row."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, Final, Self

FORMAT: Final = 1
_NUMBERS = ("kept", "characters")
_TABLES = ("dropped", "unreadable", "fired", "masked", "lacking")


@dataclass
class Counts:
    """`dropped` and `fired` count documents by filter, `unreadable` rows by cause, `masked` values by label."""

    kept: int = 0
    characters: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    unreadable: Counter[str] = field(default_factory=Counter)
    fired: Counter[str] = field(default_factory=Counter)
    masked: Counter[str] = field(default_factory=Counter)
    lacking: Counter[str] = field(default_factory=Counter)  # readable rows, by the named field that is empty in them
    words: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    @property
    def rows(self) -> int:
        return self.kept + self.dropped.total() + self.unreadable.total()

    def add(self, other: "Counts") -> None:
        self.kept += other.kept
        self.characters += other.characters
        for name in _TABLES:
            getattr(self, name).update(getattr(other, name))
        for name, words in other.words.items():
            self.words[name].update(words)

    def as_dict(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in _NUMBERS},
            **{name: _ranked(getattr(self, name)) for name in _TABLES},
            "words": {name: _ranked(words) for name, words in sorted(self.words.items())},
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        values: dict[str, Any] = {name: int(stored[name]) for name in _NUMBERS}
        values |= {name: _counter(stored.get(name, {})) for name in _TABLES}
        words = {name: _counter(table) for name, table in stored["words"].items()}
        return cls(**values, words=defaultdict(Counter, words))


@dataclass(frozen=True)
class Failure:
    """`blocked` is true where the fault was not the shard's: a stage did not run."""

    shard: str
    reason: str
    blocked: bool


@dataclass
class Summary:
    """`counts` covers all finished shards, those of earlier runs too. Of a failed shard, nothing is written."""

    shards: int
    written: int = 0
    skipped: int = 0
    failed: list[Failure] = field(default_factory=list)
    counts: Counts = field(default_factory=Counts)
    ignored_files: list[str] = field(default_factory=list)
    workers_lost: int = 0
    seconds: float = 0.0

    def as_dict(self) -> dict[str, Any]:
        counts = self.counts.as_dict()
        return {
            "format": FORMAT,
            "shards": {
                "total": self.shards,
                "written": self.written,
                "skipped": self.skipped,
                "failed": len(self.failed),
            },
            "rows": {
                "total": self.counts.rows,
                "kept": self.counts.kept,
                "dropped": self.counts.dropped.total(),
                "unreadable": self.counts.unreadable.total(),
            },
            "characters": self.counts.characters,
            **{name: counts[name] for name in (*_TABLES, "words")},
            "failures": [{"shard": each.shard, "reason": each.reason} for each in self.failed],
            "ignored_files": self.ignored_files,
            "workers_lost": self.workers_lost,
            "seconds": round(self.seconds, 3),
        }


def _ranked(counter: Counter[str]) -> dict[str, int]:
    return dict(sorted(counter.items(), key=lambda item: (-item[1], item[0])))


def _counter(table: dict[str, int]) -> Counter[str]:
    return Counter({key: int(count) for key, count in table.items()})
