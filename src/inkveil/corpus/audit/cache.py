"""Keep classifiers' tags between audits, under the hash of each text. No text is stored."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from inkveil.corpus.filters import Filters, Tags
from inkveil.corpus.filters.settings import marks_of
from inkveil.errors import InputError
from inkveil.evaluate.sampling import text_digest

FORMAT = 1
_APPLICATION = 0x696E6B41  # "inkA", which tells our files from other databases
_SAVE_EVERY = 200


class TagCache:
    def __init__(self, path: Path) -> None:
        self._path, self._lock, self._unsaved = path, threading.Lock(), 0
        with self._using():
            self._database = sqlite3.connect(path, check_same_thread=False)
            try:
                self._prepare()
            except BaseException:
                self._database.close()
                raise

    def _prepare(self) -> None:
        application, version, tables = (
            self._database.execute(query).fetchone()[0]
            for query in ("PRAGMA application_id", "PRAGMA user_version", "SELECT count(*) FROM sqlite_master")
        )
        if not (application or version or tables):
            self._database.executescript(
                f"BEGIN; PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {FORMAT};"
                "CREATE TABLE tags (key BLOB PRIMARY KEY, marks TEXT NOT NULL); COMMIT;"
            )
        elif application != _APPLICATION:
            raise InputError(f"{self._path}: is a database, but not an audit's cache")
        elif version != FORMAT:
            raise InputError(f"{self._path}: has version {version}, and this release reads version {FORMAT}")

    def around(self, single: Filters) -> Callable[[str], Tags]:
        """`single.tag`, for a set of one classifier, run only on texts that the cache lacks."""
        (each,) = single.settings.filters
        model = json.dumps(each.tagging(), sort_keys=True).encode()

        def tag(text: str) -> Tags:
            key = hashlib.sha256(model + text_digest(text)).digest()
            with self._using():
                if found := self._database.execute("SELECT marks FROM tags WHERE key = ?", (key,)).fetchone():
                    return {f"{each.name}__{kind}": marks for kind, marks in json.loads(found[0]).items()}
            tags = single.tag(text)
            with self._using():
                self._database.execute("REPLACE INTO tags VALUES (?, ?)", (key, json.dumps(marks_of(each, tags))))
                self._unsaved = (self._unsaved + 1) % _SAVE_EVERY
                if not self._unsaved:
                    self._database.commit()
            return tags

        return tag

    def close(self) -> None:
        with self._using():
            self._database.commit()
            self._database.close()

    @contextmanager
    def _using(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.Error, json.JSONDecodeError) as error:
            raise InputError(f"{self._path}: cannot be used as a cache ({error})") from None
