"""The base of request bodies, and errors about them that repeat nothing that the client sent."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict

_FIELD_NAMES: set[str] = set()
_MOST_PROBLEMS = 5


class Strict(BaseModel):
    """An unknown key is an error: a misspelt `policy` must not quietly mask less."""

    model_config = ConfigDict(extra="forbid")

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        _FIELD_NAMES.update(field.alias or name for name, field in cls.model_fields.items())


def explained(problems: Sequence[Mapping[str, Any]]) -> str:
    sentences = (f"{_place(problem)}: {_cause(problem)}" for problem in problems[:_MOST_PROBLEMS])
    return "; ".join(dict.fromkeys(sentences))


def _place(problem: Mapping[str, Any]) -> str:
    steps = problem["loc"][:-1] if problem["type"] in ("extra_forbidden", "json_invalid") else problem["loc"]
    return ".".join(str(step) for step in steps if isinstance(step, int) or step in _FIELD_NAMES) or "the body"


def _cause(problem: Mapping[str, Any]) -> str:
    if problem["type"] == "extra_forbidden":
        return "has an unknown key. /v1/openapi.json lists the right ones"
    if isinstance(problem.get("input"), bytes):
        return "must be sent with `Content-Type: application/json`"
    # Only these two kinds of message can quote the input.
    return "is not valid" if problem["type"] in ("value_error", "union_tag_invalid") else str(problem["msg"])
