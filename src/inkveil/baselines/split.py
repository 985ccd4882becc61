"""The one split on which every system is trained and scored."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from inkveil.errors import InputError
from inkveil.evaluate import Document
from inkveil.evaluate.sampling import lowest_hashes
from inkveil.train.data import read_labelled, renamed


@dataclass(frozen=True, repr=False)
class Split:
    """The kinds take their validation documents out of `training`. No text is on both sides."""

    training: Sequence[Document]
    test: Sequence[Document]
    name: str = "documents"
    # Training documents that were left out because their text is in the test set.
    repeated: int = field(default=0, kw_only=True)


def read_split(
    data: Path,
    test: Path | None = None,
    *,
    test_share: float = 0.2,
    sample: int | None = None,
    test_sample: int | None = None,
    renames: Mapping[str, str] | None = None,
    seed: int = 1,
) -> Split:
    documents = renamed(read_labelled(data), renames or {})
    held = renamed(read_labelled(test), renames or {}) if test else _held_out(documents, test_share, seed)
    if not held:
        raise InputError(f"{test or data}: holds no document with text")
    texts = {document.text for document in held}
    training = [document for document in documents if document.text not in texts]
    return Split(
        lowest_hashes(training, sample) if sample else training,
        lowest_hashes(held, test_sample) if test_sample else held,
        (test or data).resolve().name,
        repeated=len(documents) - len(training) if test else 0,
    )


def _held_out(documents: Sequence[Document], share: float, seed: int) -> list[Document]:
    if not 0 < share <= 1:
        raise InputError("--test-share is above 0 and at most 1")
    texts = sorted({document.text for document in documents}, key=lambda text: digest(["test", seed, text]))
    held = set(texts[: max(round(len(texts) * share), 1)])
    return [document for document in documents if document.text in held]


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
