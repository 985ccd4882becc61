"""How much of a test set is also in a training set."""

import os
import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from inkveil.evaluate.document import Document
from inkveil.evaluate.problems import Problems
from inkveil.evaluate.readers import read_documents

_WORD = re.compile(r"\w+")
_SHINGLE = 8
_NEAR = 0.5
_BATCH = 1000


def _hashes(text: str) -> tuple[int, list[int]]:
    """Hash the text and each run of eight words in it, ignoring case, spacing and punctuation."""
    words = _WORD.findall(text.casefold())
    shingles = zip(*(words[shift:] for shift in range(_SHINGLE)), strict=False)
    return hash(tuple(words) or text), list(map(hash, shingles))


class Overlap:
    """Holds eight bytes a word of the test set, and streams the training data past it."""

    def __init__(self) -> None:
        self._wholes: list[int] = []
        self._shingles, self._ends = array("q"), [0]

    def watch(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            whole, shingles = _hashes(document.text)
            self._wholes.append(whole)
            self._shingles.extend(shingles)
            self._ends.append(len(self._shingles))
            yield document

    def against(self, path: str | os.PathLike[str], problems: Problems) -> dict[str, Any]:
        distinct, where = np.unique(np.array(self._shingles, dtype=np.int64), return_inverse=True)
        seen = np.zeros(len(distinct), dtype=bool)
        ours, shared = set(self._wholes), set()
        training = (_hashes(document.text) for document in read_documents(path, problems=problems, labelled=False))
        while batch := list(islice(training, _BATCH)):
            shared |= ours.intersection(whole for whole, _ in batch)
            if len(distinct):
                theirs = np.array([one for _, shingles in batch for one in shingles], dtype=np.int64)
                nearest = np.minimum(np.searchsorted(distinct, theirs), len(distinct) - 1)
                seen[nearest[distinct[nearest] == theirs]] = True

        identical = np.array([whole in shared for whole in self._wholes], dtype=bool)
        sizes, found = np.diff(self._ends), np.diff(np.concatenate([[0], np.cumsum(seen[where])])[self._ends])
        near = (sizes > 0) & (found >= _NEAR * sizes) & ~identical
        return {"training": Path(path).name, "identical": int(identical.sum()), "near": int(near.sum())}
