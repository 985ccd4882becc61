"""A worker: reads the settings and then one task after another, until the server closes the pipe."""

import gc
import os
import pickle
import signal
from typing import BinaryIO

from inkveil.errors import InkveilError
from inkveil.serve.engines import Engines
from inkveil.serve.refusals import refusal_for
from inkveil.serve.work.wire import HEADER_BYTES, framed

# Makes the rules import what they load on first need.
_WARM_UP = "Call Ann Tamm on +44 20 7946 0000 or write to ann@example.com. IBAN DE89 3704 0044 0532 0130 00."


def main() -> None:
    # A terminal or a service manager signals every process at once, and the work under way has to be finished.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    tasks, replies = _private_pipes()
    try:
        engines = Engines(pickle.loads(_read(tasks)))
        engines.anonymizer().detect(_WARM_UP)
    except InkveilError as error:
        return _write(replies, framed(error))
    gc.freeze()
    _write(replies, framed(None))
    while _answer(engines, tasks, replies):
        pass
    return None


def _private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """What a library prints must reach neither the pipe nor a log."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    return pipes


def _answer(engines: Engines, tasks: BinaryIO, replies: BinaryIO) -> bool:
    if not (message := _read(tasks)):
        return False
    try:
        function, arguments = pickle.loads(message)
        reply = framed(function(engines, *arguments))
    except Exception as error:
        reply = framed(refusal_for(error))
    _write(replies, reply)
    return True


def _read(pipe: BinaryIO) -> bytes:
    return pipe.read(int.from_bytes(pipe.read(HEADER_BYTES)))


def _write(pipe: BinaryIO, message: bytes) -> None:
    pipe.write(message)
    pipe.flush()


if __name__ == "__main__":
    main()
