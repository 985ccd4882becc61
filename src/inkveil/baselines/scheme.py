"""The types by which systems are compared, and which label stands for which."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from inkveil.errors import InputError
from inkveil.evaluate import Annotation, Document
from inkveil.evaluate.document import UNTYPED
from inkveil.evaluate.label_maps import KEEP_LABELS, MapChoice, load_maps
from inkveil.labels import OUTSIDE
from inkveil.train.aliases import output_label


@dataclass(frozen=True)
class Scheme:
    mapping: Mapping[str, str | None]

    @classmethod
    def load(cls, maps: Sequence[MapChoice], documents: Iterable[Document]) -> "Scheme":
        """With the map `none`, the types are the labels of `documents`, under inkveil's names where it has one."""
        if KEEP_LABELS not in maps:
            return cls(load_maps(maps).types)
        if len(maps) > 1:
            raise InputError(f"the label map {KEEP_LABELS!r} cannot be joined with others.")
        used = {(span.label, document.source) for document in documents for span in document.spans}
        return cls({label: output_label(label, source) for label, source in sorted(used)})

    @property
    def types(self) -> list[str]:
        return list(dict.fromkeys(name for name in self.mapping.values() if name))

    def type_of(self, label: str, source: str = "") -> str | None:
        """A label that the map lacks counts as its usual name does: `first_name` as PERSON."""
        for name in (label, output_label(label, source)):
            if name in self.mapping:
                return self.mapping[name]
            if name in self.mapping.values():
                return name
        return None

    def supported(self, labels: Iterable[str]) -> list[str]:
        reached = set(map(self.type_of, labels))
        return [name for name in self.types if name in reached]

    def gold(self, document: Document) -> Document:
        """Spans of other labels stay, so that masking one is not counted as excess.

        TAB's NO_MASK is dropped: the systems are trained on every span, so they are scored on every span.
        """
        spans = (
            Annotation(one.start, one.end, self.type_of(one.label, document.source) or OUTSIDE)
            for one in document.spans
        )
        return replace(document, spans=tuple(spans))

    def predicted(self, spans: Iterable[Annotation]) -> list[Annotation]:
        """Spans of other labels go, so that a system is not punished for also finding dates."""
        typed = ((span, span.label if span.label == UNTYPED else self.type_of(span.label)) for span in spans)
        return [replace(span, label=name) for span, name in typed if name]
