"""The SHA-256 sums that a receipt binds."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import inkveil
from inkveil.errors import InputError
from inkveil.evaluate.blind.chain import digest
from inkveil.evaluate.document import Document
from inkveil.evaluate.label_maps import KEEP_LABELS, ready_maps
from inkveil.evaluate.predictions import PredictionFile
from inkveil.evaluate.problems import Problems
from inkveil.evaluate.readers.brat import brat_files, is_brat
from inkveil.evaluate.readers.containers import reading
from inkveil.evaluate.sampling import text_digest


def _file_digest(path: Path) -> str:
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: not a regular file.")
    with reading(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _files_digest(root: Path, files: Iterable[Path]) -> str:
    return digest({file.relative_to(root).as_posix(): _file_digest(file) for file in files})


def data_digest(path: Path) -> str:
    """Hash the bytes of a file or a brat collection, without parsing them."""
    if not is_brat(path):
        return _file_digest(path)
    if not (files := brat_files(path)):
        raise InputError(f"{path}: a folder is read as a brat collection, but this one is empty. Name its files.")
    return _files_digest(path if path.is_dir() else path.parent, files)


def code_digest() -> str:
    """Rules are code, and change between releases. The model has a sum of its own."""
    root = Path(inkveil.__file__).parent
    files = (file for file in root.rglob("*") if file.is_file())
    return _files_digest(root, (f for f in files if {"models", "__pycache__"}.isdisjoint(f.relative_to(root).parts)))


def setting_digest(given: Any) -> str | None:
    """A file by its content, and a ready name as it is."""
    if given is None or (isinstance(given, str) and (given in ready_maps() or given == KEEP_LABELS)):
        return given
    return digest(dict(given)) if isinstance(given, Mapping) else _file_digest(Path(os.fspath(given)))


def texts_digest(documents: Iterable[Document]) -> str:
    """The same for the same texts, however their file is packed or ordered."""
    return digest(sorted(text_digest(document.text).hex() for document in documents))


def predictions_digest(path: Path, documents: Iterable[Document], *, lenient: bool) -> str:
    """The same for the same spans on the same texts, however their file is written."""
    file = PredictionFile(path, Problems(lenient=lenient))
    rows = (
        digest([text_digest(document.text).hex(), sorted((s.start, s.end, s.label) for s in file.spans_of(document))])
        for document in documents
    )
    return digest(sorted(rows))
