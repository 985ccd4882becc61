"""A conversation's key and mappings travel with each of its tasks, so any worker can serve it and none keeps them."""

import pickle
import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import TypeVar

from inkveil.replace.keys import Secret
from inkveil.replace.scope import DEFAULT_SCOPE, Scope
from inkveil.replace.store import MemoryStore
from inkveil.serve.engines import Engines

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


@dataclass(frozen=True, slots=True, repr=False)
class Memory:
    """`Memory()` serves a single request: its key is never used again."""

    key: bytes = field(default_factory=lambda: secrets.token_bytes(32))
    records: bytes = b""


class _CarriedStore(MemoryStore):
    def __init__(self, records: bytes) -> None:
        super().__init__()
        if records:
            self._records, self._by_value = pickle.loads(records)

    def packed(self) -> bytes:
        return pickle.dumps((self._records, self._by_value)) if self._records else b""


class _CarriedScope(Scope):
    def __init__(self, key: bytes, store: _CarriedStore, labels: Collection[str]) -> None:
        secret = Secret(key.hex())
        secret.root = key  # it is random already, so stretching would only cost time
        super().__init__(DEFAULT_SCOPE, secret, None, labels)
        self._store = store


def remembering(
    engines: Engines, memory: Memory, task: Callable[[Engines, Scope, _Job], _Result], job: _Job
) -> tuple[_Result, bytes]:
    """The task's result, and the conversation's records after it."""
    store = _CarriedStore(memory.records)
    return task(engines, _CarriedScope(memory.key, store, engines.labels), job), store.packed()
