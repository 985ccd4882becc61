"""Clean a training corpus: whole shards with `clean_corpus`, or inside datatrove and `datasets`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inkveil.corpus.run import clean_corpus
    from inkveil.corpus.settings import Settings
    from inkveil.corpus.summary import Summary

__all__ = ["Settings", "Summary", "clean_corpus"]
_MODULES = {"Settings": "settings", "Summary": "summary", "clean_corpus": "run"}


def __getattr__(name: str) -> Any:
    # Imported when used, so that the filters and the audit start without the pipeline.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
