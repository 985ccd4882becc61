"""Write files so that a failure leaves nothing half-written."""

import errno
import io
import os
import re
import secrets
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from types import TracebackType
from typing import Any, BinaryIO, Self, cast

from inkveil.errors import InputError

_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(dev|proc/self)/fd/\d+")
_MOST_HELD_IN_MEMORY = 64 * 2**20
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EACCES, errno.EROFS)


@contextmanager
def atomic_output(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the name `path` only when the block ends without an error."""
    with Outputs() as outputs, outputs.open(Path(path)) as file:
        yield file


class Outputs:
    """Outputs that all appear when the `with` block ends. If it ends with an error, none does."""

    def __init__(self) -> None:
        self._drafts: dict[Path, Path] = {}
        self._streams: dict[Path | None, BinaryIO] = {}
        self._new_folders: list[Path] = []
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        with self._cleanup:
            self._cleanup.callback(self._remove_leftovers)
            if error is None:
                self._publish()

    @contextmanager
    def open(self, path: Path | None, *, mode: int = 0o666) -> Iterator[BinaryIO]:
        """Yield the file to write for `path`, or for standard output. A new file gets `mode`, less the umask."""
        if path is None or is_stream(path):
            if path not in self._streams:
                self._streams[path] = cast(BinaryIO, self._cleanup.enter_context(_spool()))
            yield self._streams[path]
            return
        self.discard(path)
        draft = self._drafts[path] = _real(path).with_name(f".{secrets.token_hex(8)}.part")
        try:
            with io.BufferedWriter(_Draft(draft, path, mode)) as file:
                yield file
                if not file.closed:
                    file.flush()
                    with _writing(path):
                        os.fsync(file.fileno())
        except BaseException:
            self.discard(path)
            raise

    def discard(self, path: Path) -> None:
        if draft := self._drafts.pop(path, None):
            with suppress(OSError):
                draft.unlink()

    def make_folder(self, folder: Path) -> None:
        """Make `folder` and its parents. Those that stay empty are removed again."""
        with _writing(folder):
            for step in (*reversed(folder.parents), folder):
                if not step.is_dir():
                    step.mkdir()
                    self._new_folders.append(step)

    def _publish(self) -> None:
        for path, draft in list(self._drafts.items()):
            with _writing(path):
                draft.replace(_real(path))
            del self._drafts[path]
        for name, spool in self._streams.items():
            spool.seek(0)
            with _writing(name or "standard output"), ExitStack() as stack:
                # Appending keeps what a shell's `>>` asked for, when the path stands for a descriptor.
                stream = stack.enter_context(name.open("ab")) if name else sys.stdout.buffer
                _copy(spool, stream)

    def _remove_leftovers(self) -> None:
        for path in list(self._drafts):
            self.discard(path)
        for folder in reversed(self._new_folders):
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def scratch_file(near: Path | None = None) -> Iterator[BinaryIO]:
    """A nameless file for an unchecked draft, on the disk that the result is meant for."""
    folder = str(near.parent) if near and not is_stream(near) and near.parent.is_dir() else None
    try:
        with SpooledTemporaryFile(16 * 2**20, dir=folder) as file:
            yield cast(BinaryIO, file)
    except OSError as error:
        if error.errno not in _CANNOT_WRITE:
            raise
        raise InputError(f"its output cannot be written ({error.strerror})") from None


def is_stream(path: Path) -> bool:
    """Whether `path` is a device, a pipe or an open descriptor, which must be written to and never replaced."""
    if _DESCRIPTOR.fullmatch(path.absolute().as_posix()):
        return True
    try:
        mode = path.stat().st_mode
    except OSError:
        return False
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


class _Draft(io.FileIO):
    """Reports its own errors under the final name. Other errors in the caller's block stay what they are."""

    def __init__(self, draft: Path, final: Path, mode: int) -> None:
        self._final = final
        with _writing(final):
            try:
                old = final.stat()
            except FileNotFoundError:
                old = None
            if old and stat.S_ISDIR(old.st_mode):
                raise InputError(f"{final}: cannot be written (it is a folder)")
            super().__init__(draft, "x", opener=lambda name, flags: os.open(name, flags, 0o600 if old else mode))
        if old:
            # Not every user or file system may set these. The draft then stays private.
            with suppress(OSError, AttributeError):
                os.chown(draft, old.st_uid, old.st_gid)
            with suppress(OSError):
                shutil.copymode(final, draft)

    def write(self, data: Any, /) -> int:
        with _writing(self._final):
            return super().write(data)


def _spool() -> SpooledTemporaryFile[bytes]:
    return SpooledTemporaryFile(_MOST_HELD_IN_MEMORY)


def _copy(source: BinaryIO, stream: BinaryIO) -> None:
    while block := source.read(2**20):
        # Under `python -u`, standard output is unbuffered and may take only a part.
        while block:
            block = block[stream.write(block) :]
    stream.flush()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


@contextmanager
def _writing(name: Path | str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except FileNotFoundError:
        raise InputError(f"{name}: cannot be written (its folder does not exist)") from None
    except OSError as error:
        raise InputError(f"{name}: cannot be written ({error.strerror})") from None
