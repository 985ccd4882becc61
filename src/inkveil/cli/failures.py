"""Turn whatever a command raises into one line and an exit status."""

import os
import sys
import traceback
from contextlib import suppress
from enum import IntEnum
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperGroup

from inkveil.cli.messages import say
from inkveil.errors import InkveilError, InputError


class Status(IntEnum):
    DONE = 0
    FINDINGS = 1
    BAD_INPUT = 2
    BLOCKED = 3
    INTERRUPTED = 130
    BROKEN_PIPE = 141


class GuardedGroup(TyperGroup):
    """Runs a command so that no traceback, which could quote the user's text, is ever shown."""

    def invoke(self, ctx: Any) -> Any:
        try:
            outcome = super().invoke(ctx)
            sys.stdout.flush()
        except KeyboardInterrupt:
            raise typer.Exit(Status.INTERRUPTED) from None
        except BrokenPipeError:
            _abandon_standard_output()
            raise typer.Exit(Status.BROKEN_PIPE) from None
        except Exception as error:
            if _is_typers_own(error):
                raise
            status, message = _explain(error)
            say(message)
            raise typer.Exit(status) from None
        return outcome


def _is_typers_own(error: Exception) -> bool:
    # The base class of usage errors is in Click or in Typer's private copy of it, depending on the release.
    is_usage_error = any(kind.__name__ == "ClickException" for kind in type(error).__mro__)
    return is_usage_error or isinstance(error, typer.Exit | typer.Abort)


def _explain(error: Exception) -> tuple[Status, str]:
    if isinstance(error, InputError):
        return Status.BAD_INPUT, f"error: {error}"
    if isinstance(error, InkveilError):
        return Status.BLOCKED, f"blocked: {error}"
    if isinstance(error, MemoryError):
        return Status.BLOCKED, "blocked: out of memory"
    place = traceback.extract_tb(error.__traceback__)[-1]
    cause = f" ({os.strerror(error.errno)})" if isinstance(error, OSError) and error.errno else ""
    return Status.BLOCKED, (
        f"blocked: unexpected {type(error).__name__}{cause} at {Path(place.filename).name}:{place.lineno}. "
        "Its message is withheld, because it could quote your text."
    )


def _abandon_standard_output() -> None:
    # Python flushes standard output once more as it exits, and would complain about the closed pipe.
    with suppress(OSError, ValueError):
        descriptor = sys.stdout.fileno()
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
