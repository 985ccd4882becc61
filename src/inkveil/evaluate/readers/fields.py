"""Typed access to the fields of a JSON row."""

import ast
import json
import warnings
from typing import Any

from inkveil.evaluate.readers.draft import RowError

Row = dict[str, Any]


def first(row: Row, *keys: str) -> Any:
    for key in keys:
        if (value := row.get(key)) is not None:
            return value
    return None


def needed(row: Row, *keys: str) -> Any:
    if (value := first(row, *keys)) is None:
        raise RowError(f"{keys[0]!r} is missing")
    return value


def text(row: Row, key: str) -> str:
    if not isinstance(value := needed(row, key), str):
        raise RowError(f"{key!r} is not a string")
    return value


def stated_value(span: Row, *keys: str) -> str | None:
    """The value that a span claims to select. Some sets store an age or a PIN as a number."""
    return None if (value := first(span, *keys)) is None else str(value)


def items(row: Row, key: str) -> list[Any]:
    """A list, which tabular exports store as a string of JSON or as a Python literal."""
    value = needed(row, key)
    if isinstance(value, str):
        value = _parsed(value)
    if not isinstance(value, list):
        raise RowError(f"{key!r} is not a list")
    return value


def objects(row: Row, key: str) -> list[Row]:
    values = items(row, key)
    if not all(isinstance(value, dict) for value in values):
        raise RowError(f"{key!r} is not a list of objects")
    return values


def mapping(row: Row, key: str) -> Row:
    if not isinstance(value := needed(row, key), dict):
        raise RowError(f"{key!r} is not an object")
    return value


def _parsed(literal: str) -> Any:
    try:
        return json.loads(literal)
    except (ValueError, RecursionError):
        pass
    try:
        with warnings.catch_warnings(action="ignore"):  # A warning about an escape would quote the value.
            return ast.literal_eval(literal)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return None
