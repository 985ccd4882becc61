"""A loaded system."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from inkveil.span import Span


@dataclass(frozen=True)
class Finder:
    """`find` gives each text's spans under the system's own `labels`. `size` is that of its model, in bytes."""

    find: Callable[[Sequence[str]], Iterable[Sequence[Span]]]
    labels: Collection[str]
    size: int
    details: dict[str, Any]


def versions(*packages: str) -> dict[str, Any]:
    return {"versions": {package: version(package) for package in packages}}


def folder_size(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def weights_size(module: Any) -> int:
    """Of a PyTorch module."""
    return sum(tensor.numel() * tensor.element_size() for tensor in module.state_dict().values())
