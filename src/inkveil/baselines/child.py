"""Run one system in a process of its own, so that its crash, memory and libraries touch no other."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from inkveil.baselines.outcome import FAILED, NOT_INSTALLED, Outcome

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")


def run_in_child(task: Mapping[str, Any], python: str | None, report: Callable[[str], object]) -> Outcome:
    """The documents go through a pipe, never to disk. What libraries print is dropped, as it may quote them."""
    python = os.path.expanduser(python or sys.executable)  # noqa: PTH111 - a Path would turn ./python into python
    try:
        child = subprocess.Popen(
            [python, "-P", "-m", "inkveil.baselines.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | dict.fromkeys(_THREAD_VARIABLES, str(task["threads"])),
        )
    except OSError as error:
        return Outcome(status=NOT_INSTALLED, reason=f"{python} cannot be run ({error.strerror})")
    assert child.stdin and child.stdout
    has_started = False
    with child:
        try:
            with suppress(BrokenPipeError), child.stdin:
                child.stdin.write(json.dumps(task).encode())
            for line in child.stdout:
                kind, _, content = line.decode(errors="replace").strip().partition(" ")
                if kind == "outcome" and line.endswith(b"\n"):
                    return Outcome(**json.loads(content))
                if kind == "progress":
                    has_started = True
                    report(content)
            status = child.wait()
        finally:
            child.kill()
    if not has_started and status >= 0:
        return Outcome(status=NOT_INSTALLED, reason=f"{python} cannot import inkveil; install it there too")
    ending = f"signal {-status}, perhaps for lack of memory" if status < 0 else f"status {status}"
    return Outcome(status=FAILED, reason=f"its process ended with {ending}")
