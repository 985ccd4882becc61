"""A scope: the stand-ins that were issued together, and can be restored together.

Much is imported where it is used, so that plain masking starts without it.
"""

import os
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Final

from inkveil.errors import InputError
from inkveil.labels import ALL_LABELS
from inkveil.replace.keys import Secret, required
from inkveil.replace.store import BY_VALUE, Ledger, MemoryStore, Store

if TYPE_CHECKING:
    from inkveil.replace.encryption import Cipher
    from inkveil.replace.finder import Finder
    from inkveil.replace.restorer import Restorer

DEFAULT_SCOPE: Final = "default"


class Scope:
    def __init__(self, name: str, secret: Secret | None, vault: Store | None, labels: Collection[str]) -> None:
        if not (isinstance(name, str) and name):
            raise InputError("a scope's name must be a string that is not empty")
        self.name = name
        self._secret, self._vault, self._labels = secret, vault, labels
        self._store = vault or MemoryStore()

    @classmethod
    def open(
        cls,
        name: str | None,
        secret: Secret | None,
        vault: str | os.PathLike[str] | None,
        labels: Collection[str] = ALL_LABELS,
        *,
        create: bool = True,
    ) -> "Scope":
        name = DEFAULT_SCOPE if name is None else name
        in_memory = cls(name, secret, None, labels)
        if vault is None:
            return in_memory
        if not isinstance(vault, str | os.PathLike) or not os.fspath(vault):
            raise InputError("the vault must be the path of a file")
        from inkveil.replace.vault import Vault

        return cls(name, secret, Vault(vault, required(secret, "a vault"), create=create), labels)

    def sibling(self, name: str | None) -> "Scope":
        if name is None:
            if self._vault:  # as a rule, a conversation's id has gone missing
                warnings.warn(
                    "with_scope(None) is the vault's default scope, which all such callers share", stacklevel=3
                )
            name = DEFAULT_SCOPE
        return Scope(name, self._secret, self._vault, self._labels)

    @property
    def has_vault(self) -> bool:
        return self._vault is not None

    @property
    def is_empty(self) -> bool:
        """Whether it holds no number and no fake."""
        with self.ledger(write=False) as ledger:
            return not (ledger.get("counts") or ledger.begins(BY_VALUE))

    @property
    def secret(self) -> Secret:
        return required(self._secret, "this operator")

    @cached_property
    def cipher(self) -> "Cipher":
        from inkveil.replace.encryption import Cipher

        return Cipher(self.secret, self.name)

    def ledger(self, *, write: bool) -> AbstractContextManager[Ledger]:
        return self._store.ledger(self.name, write=write)

    def restorer(self, *, json: bool) -> "Restorer":
        from inkveil.replace.restorer import Restorer

        return Restorer(self._finder, json=json)

    def restorer_for(self, text: str, json: bool | None = None) -> "Restorer":
        """Unless `json` says, a JSON object or array is told from plain text by parsing it."""
        from inkveil.replace.json_text import is_json

        return self.restorer(json=isinstance(text, str) and is_json(text) if json is None else json)

    def restorer_for_chat(self, text: str) -> "Restorer":
        """For prose, or one scalar of JSON. Only JSON that does not parse still has its escapes."""
        from inkveil.replace.json_text import opens_like_json
        from inkveil.replace.restorer import Restorer

        return Restorer(self._finder, json=False, plain=not opens_like_json(text))

    @contextmanager
    def _finder(self) -> Iterator["Finder"]:
        from inkveil.replace.finder import Finder

        with self.ledger(write=False) as ledger:
            yield Finder(ledger, lambda: self.cipher if self._secret else None, self._labels)

    def erase(self, values: Iterable[str], *, everywhere: bool) -> list[bool]:
        from inkveil.replace.erase import Erasure

        erasure = Erasure(values, self.name if self.has_vault and not everywhere else None)
        self._store.revise(erasure.plan)
        return erasure.found

    def close(self) -> None:
        self._store.close()
