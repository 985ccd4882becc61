"""Read a scope or a label map, in JSON or TOML."""

import json
import tomllib
from pathlib import Path
from typing import Any

from inkveil.errors import InputError
from inkveil.evaluate.readers.containers import open_text

_VERSION = 1


def read_settings_file(path: Path) -> dict[str, Any]:
    with open_text(path) as file:
        text = file.read()
    try:
        content = json.loads(text) if text.lstrip().startswith("{") else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: neither a JSON object nor TOML: {error}.") from None
    if isinstance(content.get("version"), int) and content.pop("version") != _VERSION:
        raise InputError(f"{path}: this version of inkveil reads only version {_VERSION} of such files.")
    return content


def is_string_list(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
