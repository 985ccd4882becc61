"""Apply the scope, the label map and the policy: give each span a type, and decide which must be hidden."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from inkveil.errors import InputError
from inkveil.evaluate.answers import Gold, Mark, Mention, Output, after_title
from inkveil.evaluate.document import DIRECT, GENERIC_TYPES, NO_MASK, Annotation, Document
from inkveil.evaluate.label_maps import KEEP_LABELS, MapChoice, is_left_by, load_maps, source_map, usual_type
from inkveil.evaluate.ranges import Range, Ranges
from inkveil.evaluate.scope import Scope
from inkveil.labels import CONTEXT_LABELS, OUTSIDE


class Judge:
    def __init__(self, scope: Scope | None, maps: Sequence[MapChoice], policy_labels: frozenset[str] | None) -> None:
        self._scope, self._policy_labels = scope, policy_labels
        self._keeps_labels = KEEP_LABELS in maps
        if self._keeps_labels and len(maps) > 1:
            raise InputError(f"the label map {KEEP_LABELS!r} cannot be joined with others.")
        self._map = load_maps(maps) if maps and not self._keeps_labels else None
        self._strict = policy_labels is not None and policy_labels.issuperset(CONTEXT_LABELS)
        self._gold_label = lru_cache(maxsize=None)(self._judge_gold_label)
        self._predicted_label = lru_cache(maxsize=None)(self._judge_predicted_label)

    def gold(self, document: Document) -> Gold:
        text, source = document.text, document.source
        mentions = [
            Mention(
                span.start,
                span.end,
                *self._gold_label(span.label, span.identifier, source),
                span,
                after_title(text, span),
            )
            for span in document.spans
        ]
        return Gold(document, mentions, recall_only=self._scope is not None and self._scope.of(source).recall_only)

    def output(self, gold: Gold, predicted: Sequence[Annotation]) -> Output:
        source = gold.document.source
        marks = [Mark(span.start, span.end, *self._predicted_label(span.label, source), span) for span in predicted]
        masked = Ranges([(mark.start, mark.end) for mark in marks])
        return Output(_without_correct_extras(gold, marks), masked)

    def _mapped(self, label: str, source: str) -> str | None:
        if self._map is not None:
            return self._map.types.get(label)
        return label if self._keeps_labels else usual_type(label, source)

    def _judge_gold_label(self, label: str, identifier: str | None, source: str) -> tuple[str, bool, bool]:
        """Give the type, whether it is in scope, and whether it is a direct identifier."""
        mapped = None if label == OUTSIDE else self._mapped(label, source)
        in_scope = identifier != NO_MASK and mapped is not None and self._must_hide(label, mapped, identifier, source)
        if identifier is not None:
            direct = identifier == DIRECT
        elif self._scope is not None:
            direct = label in self._scope.of(source).direct
        else:
            direct = usual_type(label, source) not in CONTEXT_LABELS and mapped not in CONTEXT_LABELS
        return mapped or label, in_scope, direct

    def _must_hide(self, label: str, mapped: str, identifier: str | None, source: str) -> bool:
        if self._scope is not None:
            scope = self._scope.of(source)
            return label in scope.direct or (self._strict and (identifier is not None or label in scope.context))
        if self._policy_labels is None or (self._strict and identifier is not None):
            return True
        if self._map is not None:
            return not self._map.follows_policy or mapped in self._policy_labels
        usual = usual_type(label, source)
        if source_map(source) is not None:
            return usual in self._policy_labels
        # Nothing says that a label we do not know may be left.
        return not is_left_by(self._policy_labels, usual)

    def _judge_predicted_label(self, label: str, source: str) -> tuple[str, bool]:
        """Give the type, and whether the map lists it. A map of the data's labels need not list the system's too."""
        if self._map is None:
            return self._mapped(label, source) or label, True
        types = self._map.types
        for name in (label, usual_type(label, source)):
            if name in types:
                return types[name] or label, types[name] is not None
            if name in types.values() or name in GENERIC_TYPES:
                return name, True
        return label, False


def _without_correct_extras(gold: Gold, marks: list[Mark]) -> list[Mark]:
    """Finding something out of scope, and naming its type correctly, is neither right nor wrong."""
    if len(gold.wanted) == len(gold.mentions):
        return marks
    by_type: dict[str, list[Range]] = defaultdict(list)
    for mention in gold.mentions:
        if not mention.in_scope and mention.annotation.identifier != NO_MASK:
            by_type[mention.type].append((mention.start, mention.end))
    extras = {type_name: Ranges(ranges) for type_name, ranges in by_type.items()}
    return [
        mark
        for mark in marks
        if not mark.listed
        or mark.type not in extras
        or not extras[mark.type].covers(mark.start, mark.end)
        or gold.personal.touches(mark.start, mark.end)
    ]
