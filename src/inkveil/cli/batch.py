"""Work through the inputs. A bad file is reported and does not stop the others."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from io import BytesIO
from typing import BinaryIO

import typer

from inkveil.cli.failures import Status
from inkveil.cli.messages import count, say
from inkveil.cli.progress import progress
from inkveil.cli.sources import Selection, Source
from inkveil.errors import BlockedError, FileBlockedError, InputError, PolicyError
from inkveil.formats.limits import read_whole
from inkveil.formats.options import FileOptions
from inkveil.formats.registry import settled_kind
from inkveil.formats.text import TextFile, decode


@dataclass(frozen=True)
class Job:
    """One open input. `advance_share` takes the fraction of it just finished."""

    source: Source
    data: BinaryIO
    options: FileOptions
    advance_share: Callable[[float], None]

    @property
    def name(self) -> str:
        return self.source.path.name if self.source.path else ""

    @cached_property
    def kind(self) -> str | None:
        """The format, or None if it is none that can be read."""
        try:
            return self.options.format or settled_kind(self.data, self.name, self.options.encoding)
        except (InputError, BlockedError):
            return None

    @property
    def settled_options(self) -> FileOptions:
        return replace(self.options, format=self.kind)

    @cached_property
    def file(self) -> TextFile:
        return decode(read_whole(self.data), self.options.encoding)

    def advance(self, characters: int) -> None:
        self.advance_share(characters / max(1, len(self.file.text)))

    def tell(self, notes: Iterable[str]) -> None:
        for note in notes:
            say(f"warning: {self.source.name}: {note}")


class Batch:
    def __init__(self, selection: Selection, options: FileOptions) -> None:
        self._selection = selection
        self._options = options
        self._blocked: set[Source] = set()
        self._failed: set[Source] = set()

    def run(self, description: str, work: Callable[[Job], None]) -> None:
        for path, reason in self._selection.skipped:
            say(f"skipped {path}: {reason}")
        for path, reason in self._selection.unreadable:
            say(f"error: {path}: {reason}")
        # Pipes come first: they have no size until they are read, and a bar must not run while the user types.
        piped = self._read_pipes()
        sources = [source for source in self._selection.sources if source not in self._failed]
        sizes = [len(piped[source]) if source in piped else source.size() for source in sources]
        with progress(description, sum(sizes)) as advance:
            for source, size in zip(sources, sizes, strict=True):
                with (
                    self.attempt(source),
                    _share(advance, size) as advance_share,
                    BytesIO(piped.pop(source)) if source in piped else source.open() as data,
                ):
                    work(Job(source, data, self._options, advance_share))

    @contextmanager
    def attempt(self, source: Source) -> Iterator[None]:
        """Count bad or blocked input against this source alone."""
        try:
            yield
        except PolicyError:
            raise
        except InputError as error:
            self._failed.add(source)
            say(f"error: {source.name}: {error}")
        except FileBlockedError as error:
            self._failed.add(source)
            self._blocked.add(source)
            say(f"blocked: {source.name}: {error}")

    @property
    def done(self) -> int:
        return len(self._selection.sources) - len(self._failed)

    def finish(self, verb: str, spans: int, *, always: bool = False) -> None:
        """Sum up several inputs, or one if `always`, and exit with status 3 if any was blocked, or 2 if any failed."""
        failed = len(self._failed) + len(self._selection.unreadable)
        parts = [f"{verb} {count(spans, 'value')} in {count(self.done, 'file')}"]
        if self._selection.skipped:
            parts.append(f"{len(self._selection.skipped):,} skipped")
        if failed > len(self._blocked):
            parts.append(f"{failed - len(self._blocked):,} failed")
        if self._blocked:
            parts.append(f"{len(self._blocked):,} blocked")
        several = not self._selection.is_single
        if always or (several and (len(parts) > 1 or not self.done or (sys.stderr and sys.stderr.isatty()))):
            say("; ".join(parts))
        if failed:
            raise typer.Exit(Status.BLOCKED if self._blocked else Status.BAD_INPUT)

    def _read_pipes(self) -> dict[Source, bytes]:
        piped = {}
        for source in self._selection.sources:
            if source.path is None and sys.stdin and sys.stdin.isatty():
                say(f"reading standard input; end it with {'Ctrl-Z and Enter' if os.name == 'nt' else 'Ctrl-D'}")
            if source.stat() is None:
                with self.attempt(source):
                    piped[source] = source.read()
        return piped


@contextmanager
def _share(advance: Callable[[float], None], size: int) -> Iterator[Callable[[float], None]]:
    """Yield an `advance` that takes fractions of one file. The bar moves by `size` in all, whatever happens."""
    fractions: list[float] = []

    def advance_share(fraction: float) -> None:
        fractions.append(fraction)
        advance(fraction * size)

    try:
        yield advance_share
    finally:
        advance((1 - sum(fractions)) * size)
