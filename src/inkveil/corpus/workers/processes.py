"""A worker in a process of its own, which ends the moment its parent does.

It is a fresh interpreter behind two pipes. `multiprocessing` would run the caller's main module again in it.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

from inkveil.corpus.work import Assignment, Guarded, Task
from inkveil.corpus.workers.pool import WorkerLostError

# Ctrl-C reaches the whole process group, and is the parent's to handle.
_PROGRAM = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[1:]; "
    "from inkveil.corpus.workers.processes import serve; serve()"
)
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class Process:
    def __init__(self) -> None:
        command, pipe = [sys.executable, "-P", "-c", _PROGRAM, *map(str, sys.path)], subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=_ONE_THREAD | dict(os.environ))

    def ask(self, request: Assignment | Task) -> Any:
        assert self._process.stdin and self._process.stdout
        message = pickle.dumps(request)
        try:
            self._process.stdin.write(message)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise WorkerLostError from None

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError, ValueError):
                pipe.close()


def serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not end up among the answers
    requests: SimpleQueue[Assignment | Task] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    guarded = Guarded()
    with suppress(BrokenPipeError):
        while True:
            pickle.dump(guarded.answer(requests.get()), answers)
            answers.flush()
    os._exit(0)


def _listen(requests: SimpleQueue[Assignment | Task]) -> None:
    """The pipe ends when the parent does, however it was killed. A thread sees that even in the middle of a task."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)
