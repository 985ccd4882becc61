"""What a run leaves in OUT/.inkveil, so that the same command can go on from there. docs/corpus.md has the format."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

from inkveil.corpus.plan import KEPT, LOG, STATE_FOLDER, Plan, Shard
from inkveil.corpus.summary import Counts
from inkveil.errors import InputError

FORMAT: Final = 1
LOCK: Final = f"{STATE_FOLDER}/lock"
_RUN = f"{STATE_FOLDER}/run.state"
_DIGEST = re.compile(r"[0-9a-f]{32,}")
_MOST_NAMED = 8
_REMEDY = "To start again, pass --restart or choose another output folder."


class State:
    """A shard is finished when its record says so, and the record is written after all of its files."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._folder = plan, plan.folders[KEPT]

    def begin(self, settings: dict[str, str], *, restart: bool) -> dict[str, Counts]:
        """Start or resume, and give the counts of the shards that are finished."""
        if restart:
            self._erase()
        finished = {}
        with self._reading():
            # If every shard failed, as under a wrong --text-field, there is nothing that the new settings could spoil.
            if (earlier := self._run()) is None or all(map(self._has_failed, earlier["inputs"])):
                self._refuse_to_overwrite()
                self._forget()
                earlier = None
            else:
                finished = self._resume(earlier, settings)
        inputs = {shard.name: _describe(shard, earlier) for shard in self._plan.shards}
        if (run := {"format": FORMAT, "settings": settings, "inputs": inputs}) != earlier:
            self._write(_RUN, run)
        return finished

    def finish(self, shard: Shard, digest: str, sizes: dict[str, int], counts: Counts) -> None:
        self._write(_record_name(shard.name), {"sha256": digest, "sizes": sizes, "counts": counts.as_dict()})

    def fail(self, shard: Shard, reason: str) -> None:
        self._remove_outputs(shard.name)
        self._write(_record_name(shard.name), {"failed": reason})

    def _resume(self, earlier: dict[str, Any], settings: dict[str, str]) -> dict[str, Counts]:
        changes, finished = list(_changed_settings(earlier["settings"], settings)), {}
        inputs = dict(earlier["inputs"])
        for shard in self._plan.shards:
            record = self._read(_record_name(shard.name)) or {}
            if (known := inputs.pop(shard.name, None)) is None:
                changes.append(f"the input {shard.file} is new")
            elif "failed" in record:
                continue  # repairing or removing it is the way on
            elif _has_changed(shard, known, record):
                changes.append(f"the input {shard.file} has changed")
            elif record and self._is_intact(shard, record["sizes"]):
                finished[shard.name] = Counts.from_dict(record["counts"])
        gone = [name for name in inputs if not self._has_failed(name)]
        if changes := changes + [f"the input of {name} is gone" for name in gone]:
            more = f"; and {len(changes) - _MOST_NAMED:,} more" if len(changes) > _MOST_NAMED else ""
            raise InputError(f"{self._folder}: cannot resume: {'; '.join(changes[:_MOST_NAMED])}{more}. {_REMEDY}")
        return finished

    def _has_failed(self, shard: str) -> bool:
        return "failed" in (self._read(_record_name(shard)) or {})

    def _is_intact(self, shard: Shard, sizes: dict[str, int]) -> bool:
        targets = self._plan.targets(shard.name).items()
        return all(folder.size(name) == sizes[kind] for kind, (folder, name) in targets if kind in sizes)

    def _refuse_to_overwrite(self) -> None:
        for shard in self._plan.shards:
            for kind, (folder, name) in self._plan.targets(shard.name).items():
                if kind != LOG and folder.size(name) is not None:
                    raise InputError(f"{folder}: holds {name}, which this run did not write. {_REMEDY}")

    def _forget(self) -> None:
        """Records that outlived their run would vouch for this one's shards."""
        self._folder.remove(_RUN)
        for shard in self._plan.shards:
            self._folder.remove(_record_name(shard.name))

    def _erase(self) -> None:
        try:
            with self._reading():
                earlier = [name for name in (self._run() or {"inputs": ()})["inputs"] if _is_below(name)]
        except InputError:
            earlier = []
        protected = {shard.file.identity for shard in self._plan.shards}
        for name in sorted({*earlier, *(shard.name for shard in self._plan.shards)}):
            self._folder.remove(_record_name(name))
            if not protected & {f"{folder.identity}/{file}" for folder, file in self._plan.targets(name).values()}:
                self._remove_outputs(name)
        self._folder.remove(_RUN)

    def _remove_outputs(self, shard: str) -> None:
        for folder, name in self._plan.targets(shard).values():
            folder.remove(name)

    def _run(self) -> dict[str, Any] | None:
        run = self._read(_RUN)
        if run is not None and run["format"] != FORMAT:
            raise InputError(
                f"{self._folder}: its run state has format {run['format']}, and this inkveil reads {FORMAT}. {_REMEDY}"
            )
        return run

    def _read(self, name: str) -> dict[str, Any] | None:
        content = self._folder.read(name)
        return None if content is None else dict(json.loads(content))

    def _write(self, name: str, content: dict[str, Any]) -> None:
        # One line with no text in it, so that a reader of JSON Lines that opens every file passes over it.
        self._folder.write(name, json.dumps(content).encode() + b"\n")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError):
            raise InputError(f"{self._folder}: its run state in {STATE_FOLDER} is damaged. {_REMEDY}") from None


def _record_name(shard: str) -> str:
    return f"{STATE_FOLDER}/shards/{shard}.state"


def _is_below(name: str) -> bool:
    return not {"", ".."} & set(name.replace("\\", "/").split("/"))


def _describe(shard: Shard, earlier: dict[str, Any] | None) -> dict[str, Any]:
    file, known = shard.file, earlier["inputs"].get(shard.name) if earlier else None
    if known and (known["size"], known["stamp"]) == (file.size, file.stamp):
        return dict(known)
    return {"size": file.size, "stamp": file.stamp, "sample": file.sample()}


def _has_changed(shard: Shard, known: dict[str, Any], record: dict[str, Any]) -> bool:
    """A file that was only copied or touched has not."""
    file = shard.file
    if file.size != known["size"] or file.stamp == known["stamp"]:
        return bool(file.size != known["size"])
    return bool(file.digest() != record["sha256"] if record else file.sample() != known["sample"])


def _changed_settings(old: dict[str, str], new: dict[str, str]) -> Iterator[str]:
    for name in {**new, **old}:
        before, now = old.get(name, ""), new.get(name, "")
        if before == now:
            continue
        if _DIGEST.fullmatch(before) or _DIGEST.fullmatch(now):
            yield f"{name} has changed"
        else:
            yield f"{name} was {before or 'not set'} and is now {now or 'not set'}"
