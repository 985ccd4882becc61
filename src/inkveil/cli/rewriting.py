"""Write a changed copy of each input. Nothing appears until all inputs are through."""

import os
from collections.abc import Callable
from typing import Annotated

import typer

from inkveil.cli import targets
from inkveil.cli.batch import Batch, Job
from inkveil.cli.messages import say
from inkveil.cli.sources import Selection, Source
from inkveil.errors import InputError
from inkveil.textio import Outputs

Output = Annotated[
    str | None,
    typer.Option("--output", "-o", metavar="PATH", help="The file to write, or the folder for several inputs."),
]
InPlace = Annotated[bool, typer.Option("--in-place", help="Overwrite the inputs, with no backup.")]

# Gives the new file's bytes, and the number of values that changed in it.
Change = Callable[[Job], tuple[bytes, int]]


class Rewriting:
    """Making one checks the plan, so a mistake in the paths shows before a model is loaded."""

    def __init__(self, selection: Selection, *, output: str | None, in_place: bool, encoding: str | None) -> None:
        self._targets = targets.plan(selection, output, in_place=in_place)
        self._makes_folders = output is not None and targets.is_folder(selection, output)
        self._originals = {source: source.stat() for source in selection.sources} if in_place else {}
        self._batch = Batch(selection, encoding)
        self._changes: dict[Source, int] = {}

    def run(self, change: Change, *, doing: str, done: str) -> None:
        with Outputs() as outputs:
            self._batch.run(doing, lambda job: self._write(job.source, *change(job), outputs))
            for source in self._originals.keys() & self._changes.keys():
                with self._batch.attempt(source):
                    self._check_original(source, outputs)
        self._batch.finish(done, sum(self._changes.values()))

    def _write(self, source: Source, data: bytes, changes: int, outputs: Outputs) -> None:
        if source in self._originals and not changes:
            return
        target = self._targets[source]
        if target and self._makes_folders:
            outputs.make_folder(target.parent)
        # A copy may hold what was missed, so it is no more open to others than the original.
        status = source.stat()
        with outputs.open(target, mode=status.st_mode & 0o777 | 0o600 if status else 0o666) as file:
            file.write(data)
        self._changes[source] = changes

    def _check_original(self, source: Source, outputs: Outputs) -> None:
        before, now = self._originals[source], source.stat()
        if source.path and _version(before) != _version(now):
            outputs.discard(source.path)
            del self._changes[source]
            raise InputError("was changed by another program meanwhile, so it is left as it is")
        if now and now.st_nlink > 1:
            say(f"warning: {source.name} has other hard links, which keep the old text")


def _version(status: os.stat_result | None) -> tuple[int, int, int] | None:
    return (status.st_ino, status.st_size, status.st_mtime_ns) if status else None
