"""A step for datatrove's pipelines."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import Any

from datatrove.pipeline.base import PipelineStep

from inkveil.corpus.attributes import prefixed
from inkveil.corpus.cleaner import drop_fields
from inkveil.corpus.embedded import Embedded
from inkveil.corpus.settings import Settings

__all__ = ["InkveilStep"]


class InkveilStep(PipelineStep):  # type: ignore[misc]
    """Masks and filters, and counts as datatrove's own filters do. `exclusion_writer` gets dropped documents, masked.

    With `attributes`, each document's tags are put in `metadata["attributes"]`.
    """

    type = "🔻 - FILTER"
    name = "inkveil"

    def __init__(
        self, settings: Settings | None = None, *, exclusion_writer: Any = None, attributes: bool = False
    ) -> None:
        super().__init__()
        self.cleaner, self.exclusion_writer, self.attributes = Embedded(settings), exclusion_writer, attributes

    def run(self, data: Iterable[Any], rank: int = 0, world_size: int = 1) -> Iterator[Any]:
        with self.exclusion_writer or nullcontext() as writer:
            for document in data:
                self.stat_update("total")
                with self.track_time():
                    cleaned = self.cleaner.clean(document.text, document.id, tagged=self.attributes)
                document.text = cleaned.texts[0]
                if self.attributes:
                    document.metadata.setdefault("attributes", {}).update(prefixed(cleaned.tags))
                if drop := cleaned.drop:
                    self.stat_update("dropped", f"dropped_{drop.filter}")
                    if writer:
                        document.metadata.update(drop_fields(drop))
                        writer.write(document, rank)
                else:
                    self.stat_update("forwarded")
                    self.update_doc_stats(document)
                    yield document
