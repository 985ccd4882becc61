"""Import optional dependencies, or say how to install them."""

from importlib import import_module
from types import ModuleType

from inkveil.errors import MissingExtraError


def require(module: str, *, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"this needs {module}, which comes with the {extra!r} extra. "
            f'In a clone of inkveil, run: pip install ".[{extra}]"'
        ) from error
