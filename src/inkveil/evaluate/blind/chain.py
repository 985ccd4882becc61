"""The file of receipts: a header that names the last entry, then entries that each hash the one before."""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Final

from inkveil.errors import InputError
from inkveil.evaluate.readers.containers import reading
from inkveil.textio import atomic_output

Entry = dict[str, Any]

_FORMAT: Final = {"format": "inkveil-receipts", "version": 1}
_NO_ENTRY: Final = "0" * 64
_LOCK_SECONDS: Final = 10


def _canonical(value: Any) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":")).encode("ascii")


def digest(value: Any) -> str:
    return hashlib.sha256(_canonical(value)).hexdigest()


def _header(entries: list[Entry]) -> Entry:
    return {**_FORMAT, "entries": len(entries), "head": entries[-1].get("hash") if entries else _NO_ENTRY}


def _parsed(line: bytes) -> Entry:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


class Chain:
    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / "chain.jsonl"

    def inspect(self) -> tuple[list[Entry], list[str]]:
        """Give the entries that are whole, and what is wrong with the chain."""
        with reading(self.path):
            lines = [line for line in self.path.read_bytes().splitlines() if line.strip()]
        header, *entries = [_parsed(line) for line in lines] or [{}]
        if header.get("format") == _FORMAT["format"] and header.get("version") != _FORMAT["version"]:
            raise InputError(
                f"{self.path}: this version of inkveil reads only version {_FORMAT['version']} of receipts."
            )
        whole, faults, previous = [], [], _NO_ENTRY
        for number, entry in enumerate(entries, 1):
            if entry.get("hash") != digest({key: value for key, value in entry.items() if key != "hash"}):
                faults.append(f"entry {number} was edited")
            elif entry.get("previous") != previous:
                faults.append(
                    f"entry {number} does not follow the one before: an entry was removed, moved or rewritten"
                )
            elif not isinstance(entry.get("set"), dict) or not {"name", "sha256", "sample"} <= entry["set"].keys():
                faults.append(f"entry {number} names no test set")
            else:
                whole.append(entry)
            previous = entry.get("hash", "")
        if header != _header(entries):
            faults.append("the header does not name the last entry: an entry or the header was removed or edited")
        return whole, faults

    def entries(self) -> list[Entry]:
        if not self.path.exists():
            return []
        entries, faults = self.inspect()
        if faults:
            raise InputError(f"{self.path}: the chain is broken, so nothing is added to it: {faults[0]}.")
        return entries

    @contextmanager
    def locked(self) -> Iterator[list[Entry]]:
        """Hold the chain while its entries are checked and one is appended."""
        lock, deadline = self.folder / "chain.lock", time.monotonic() + _LOCK_SECONDS
        with reading(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            while not _claim(lock):
                if time.monotonic() > deadline:
                    raise InputError(f"{lock}: another run is writing a receipt. If none is, remove this file.")
                time.sleep(0.05)
        try:
            yield self.entries()
        finally:
            lock.unlink()

    def append(self, entries: list[Entry], content: Entry) -> Entry:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        entry = {**content, "time": now, "previous": _header(entries)["head"]}
        entry["hash"] = digest(entry)
        with atomic_output(self.path) as file:
            file.writelines(_canonical(line) + b"\n" for line in (_header([*entries, entry]), *entries, entry))
        return entry


def _claim(lock: Path) -> bool:
    try:
        lock.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True
