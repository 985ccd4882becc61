"""Work through the inputs. A bad file is reported and does not stop the others."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import typer

from inkveil.cli.failures import Status
from inkveil.cli.messages import count, say
from inkveil.cli.progress import progress
from inkveil.cli.sources import Selection, Source
from inkveil.errors import InputError, MissingExtraError, PolicyError
from inkveil.formats.text import TextFile, decode


@dataclass(frozen=True, slots=True)
class Job:
    """One decoded input. `advance` takes the number of its characters just finished."""

    source: Source
    file: TextFile
    advance: Callable[[int], None]


class Batch:
    def __init__(self, selection: Selection, encoding: str | None) -> None:
        self._selection = selection
        self._encoding = encoding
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
                with self.attempt(source), _share(advance, size) as advance_share:
                    file = decode(piped.pop(source) if source in piped else source.read(), self._encoding)
                    work(Job(source, file, _by_characters(advance_share, len(file.text))))

    @contextmanager
    def attempt(self, source: Source) -> Iterator[None]:
        """Count an `InputError` against this source alone."""
        try:
            yield
        except (PolicyError, MissingExtraError):
            raise
        except InputError as error:
            self._failed.add(source)
            say(f"error: {source.name}: {error}")

    @property
    def done(self) -> int:
        return len(self._selection.sources) - len(self._failed)

    def finish(self, verb: str, spans: int, *, always: bool = False) -> None:
        """Sum up several inputs, or one if `always`, and exit with status 2 if any failed."""
        failed = len(self._failed) + len(self._selection.unreadable)
        parts = [f"{verb} {count(spans, 'value')} in {count(self.done, 'file')}"]
        if self._selection.skipped:
            parts.append(f"{len(self._selection.skipped):,} skipped")
        if failed:
            parts.append(f"{failed:,} failed")
        several = not self._selection.is_single
        if always or (several and (len(parts) > 1 or not self.done or (sys.stderr and sys.stderr.isatty()))):
            say("; ".join(parts))
        if failed:
            raise typer.Exit(Status.BAD_INPUT)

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


def _by_characters(advance_share: Callable[[float], None], length: int) -> Callable[[int], None]:
    return lambda characters: advance_share(characters / max(1, length))
