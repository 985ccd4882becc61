"""Keep a model's replies in a file, so that a second run does not wait for them again."""

import hashlib
import json
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final

from inkveil.errors import InputError
from inkveil.rewrite.model import Model, Reply

FORMAT: Final = 1
_HEADER = json.dumps({"inkveil_replies": FORMAT})


class CachedModel:
    """The replies are unchecked, so only the owner may read the file."""

    def __init__(self, model: Model, path: Path) -> None:
        self._model, self._path = model, path
        self.identity, self.longest, self.packs = model.identity, model.longest, model.packs
        self._replies: dict[str, Reply] = {}
        self._append("")
        header, *lines = path.read_bytes().decode(errors="replace").split("\n")
        if not header and not lines:
            self._append(_HEADER)
        elif header.strip() != _HEADER:
            raise InputError(f"{path}: is no cache of replies in format {FORMAT}")
        for line in lines:
            # A kill may have torn a line. Its reply is asked for again.
            with suppress(ValueError, TypeError):
                key, text, cut_off, refused = json.loads(line)
                self._replies[key] = Reply(text, cut_off, refused)

    def complete(self, pieces: Sequence[str], labels: Collection[str]) -> list[Reply]:
        keys = {piece: self._key(piece, labels) for piece in pieces}
        if missing := [piece for piece, key in keys.items() if key not in self._replies]:
            new = dict(zip((keys[piece] for piece in missing), self._model.complete(missing, labels), strict=True))
            self._append("".join(f"\n{json.dumps([key, it.text, it.cut_off, it.refused])}" for key, it in new.items()))
            self._replies |= new
        return [self._replies[keys[piece]] for piece in pieces]

    def _key(self, piece: str, labels: Collection[str]) -> str:
        return hashlib.sha256(json.dumps([self.identity, sorted(labels), piece]).encode()).hexdigest()

    def _append(self, text: str) -> None:
        try:
            with open(self._path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(text.encode())
        except OSError as error:
            raise InputError(f"{self._path}: cannot be written ({error.strerror})") from None
