"""A progress bar on standard error, shown only on a terminal and only once the work has proved long."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from inkveil.cli.messages import one_line

QUIET_SECONDS = 0.5


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Yield `advance(n)`, which any thread may call. With no `total`, the bar only shows that work goes on."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda _done: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
    )
    task = bar.add_task(one_line(description), total=total)
    reveal = threading.Timer(QUIET_SECONDS, bar.start)
    reveal.start()
    try:
        yield lambda done: bar.advance(task, done)
    finally:
        reveal.cancel()
        reveal.join()
        if bar.live.is_started:
            bar.stop()
