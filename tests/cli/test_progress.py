import io
import sys
import threading
from contextlib import contextmanager

import pytest

from inkveil.cli import batch, progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "quiet_seconds", "shown"), [(Terminal, 0, True), (Terminal, 600, False), (io.StringIO, 0, False)]
)
def test_the_bar_shows_on_a_terminal_for_long_work(monkeypatch, stream, quiet_seconds, shown):
    stderr = stream()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", stderr)
    monkeypatch.setattr(progress, "QUIET_SECONDS", quiet_seconds)
    with progress.progress("Masking [/b]", 4) as advance:
        for timer in threading.enumerate() if shown else ():
            if isinstance(timer, threading.Timer):
                timer.join()
        advance(1)
    written = stderr.getvalue()
    assert ("Masking [/b]" in written and "25%" in written) if shown else written == ""


def test_the_bar_ends_full_even_if_files_fail(cli, write, monkeypatch):
    remaining = []

    @contextmanager
    def record(_description, total):
        remaining.append(total)
        yield lambda done: remaining.append(remaining[-1] - done)

    monkeypatch.setattr(batch, "progress", record)
    write({"a": "Grüße".encode("utf-16"), "b": b"\x89PNG", "c": ""})
    cli("detect", "a", "b", "c", "-", stdin="abc")
    assert (remaining[0], remaining[-1]) == (19, pytest.approx(0))
