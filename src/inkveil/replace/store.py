"""Where a scope's mappings are kept: what every store offers, and the one that lives in memory."""

import threading
from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Final, Protocol

# A record is JSON, and is never changed in place. docs/vault-format.md lists the kinds.
Record = Mapping[str, Any]
Entries = Callable[[], Iterable[tuple[str, str, Record]]]
Changes = Mapping[tuple[str, str], Record | None]

# Keys that open with this are stand-ins to be found by value, and only they can be searched by their beginning.
BY_VALUE: Final = "="


class Ledger:
    """One scope during one transaction. What is put reaches the store only if the whole transaction succeeds."""

    def __init__(
        self,
        read: Callable[[str], Record | None] = lambda _key: None,
        begins: Callable[[str], bool] = lambda _beginning: False,
    ) -> None:
        self._read, self._begins = read, begins
        self._records: dict[str, Record | None] = {}
        self._beginnings: dict[str, bool] = {}
        self.written: dict[str, Record] = {}

    def get(self, key: str) -> Record | None:
        if key not in self._records:
            self._records[key] = self._read(key)
        return self._records[key]

    def put(self, key: str, record: Record) -> None:
        self._records[key] = self.written[key] = record

    def begins(self, beginning: str) -> bool:
        """Whether a stored `BY_VALUE` key begins so. A vault says yes wrongly about once in a few thousand times."""
        if beginning not in self._beginnings:
            self._beginnings[beginning] = self._begins(beginning)
        return self._beginnings[beginning]


class Store(Protocol):
    def ledger(self, scope: str, *, write: bool) -> AbstractContextManager[Ledger]: ...

    def revise(self, plan: Callable[[Entries], Changes]) -> None:
        """Let `plan` read every scope, key and record, then store its changes. None deletes."""

    def close(self) -> None: ...


class MemoryStore:
    """Holds a single scope, which goes when the store does."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._records: dict[str, Record] = {}
        self._by_value: list[str] = []

    @contextmanager
    def ledger(self, scope: str, *, write: bool) -> Iterator[Ledger]:
        with self._lock:
            ledger = Ledger(self._records.get, self._begins)
            yield ledger
            for key, record in ledger.written.items():
                if key.startswith(BY_VALUE) and key not in self._records:
                    insort(self._by_value, key)
                self._records[key] = record

    def _begins(self, beginning: str) -> bool:
        place = bisect_left(self._by_value, beginning)
        return place < len(self._by_value) and self._by_value[place].startswith(beginning)

    def revise(self, plan: Callable[[Entries], Changes]) -> None:
        with self._lock:
            for (_, key), record in plan(lambda: (("", *entry) for entry in self._records.items())).items():
                if record is None:
                    del self._records[key]
                else:
                    self._records[key] = record
            self._by_value = [key for key in self._by_value if key in self._records]

    def close(self) -> None:
        """There is nothing to release."""
