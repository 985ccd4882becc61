"""A sample that nobody chose: the documents whose texts have the lowest SHA-256."""

import hashlib
import heapq
from collections.abc import Iterable, Iterator

from inkveil.evaluate.document import Document


def text_digest(text: str) -> bytes:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).digest()


def lowest_hashes(documents: Iterable[Document], size: int, left_out: set[str] | None = None) -> list[Document]:
    """Give the sample in the order of the data. The ids of the other documents are added to `left_out`."""
    others = set() if left_out is None else left_out

    def ranked() -> Iterator[tuple[bytes, str, int, Document]]:
        for position, document in enumerate(documents):
            others.add(document.id)
            yield text_digest(document.text), document.id, position, document

    sample = [entry[3] for entry in sorted(heapq.nsmallest(size, ranked()), key=lambda entry: entry[2])]
    others.difference_update(document.id for document in sample)
    return sample
