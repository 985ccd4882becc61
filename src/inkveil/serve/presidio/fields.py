"""Read the fields of Presidio's requests. An error names the field, never its value."""

import json
from math import isfinite
from typing import Any, NoReturn, TypeVar

from inkveil.serve.refusals import Refusal

_Value = TypeVar("_Value")
_TYPE_NAMES = {str: "a string", int: "an integer", float: "a number", bool: "a boolean", list: "an array"}


class Fields:
    """A JSON object in which null counts as absent. `status` is what a wrong field gives."""

    def __init__(self, content: object, status: int, name: str) -> None:
        self._status = status
        if not isinstance(content, dict):
            self.refuse(f"{name} must be an object")
        self.content: dict[str, Any] = content

    @classmethod
    def parse(cls, body: bytes, status: int) -> "Fields":
        try:
            content = json.loads(body)
        except (ValueError, RecursionError):
            content = None
        if not isinstance(content, dict):
            raise Refusal(400, "Invalid request json")
        return cls(content, status, "the request")

    def get(self, key: str, kind: type[_Value], default: _Value) -> _Value:
        return default if self.content.get(key) is None else self.required(key, kind)

    def required(self, key: str, kind: type[_Value]) -> _Value:
        value: Any = self.content.get(key)
        if value is None:
            self.refuse(f"expected parameter {key}")
        # NaN would pass no threshold, and JSON has no way to write it or infinity back.
        if type(value) not in ((int, float) if kind is float else (kind,)) or (
            type(value) is float and not isfinite(value)
        ):
            self.refuse(f"{key} must be {_TYPE_NAMES.get(kind, 'an object')}")
        checked: _Value = value
        return checked

    def strings(self, key: str) -> list[str]:
        values = self.get(key, list, [])
        if not all(isinstance(value, str) for value in values):
            self.refuse(f"{key} must be an array of strings")
        return values

    def objects(self, key: str) -> list["Fields"]:
        return [Fields(item, self._status, f"each of {key}") for item in self.get(key, list, [])]

    def refuse(self, problem: str) -> NoReturn:
        raise Refusal(self._status, f"Invalid input, {problem}")
