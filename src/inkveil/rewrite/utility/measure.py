"""Score every method on a data set. The rows of one block share their texts, so they can be compared."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from inkveil.errors import InputError
from inkveil.rewrite.examples import Example
from inkveil.rewrite.utility.classification import classify, macro_f1
from inkveil.rewrite.utility.entities import Entities
from inkveil.rewrite.utility.intervals import Scorer, estimates
from inkveil.rewrite.utility.sets import DataSet
from inkveil.rewrite.utility.summarization import ROUGES, Summarizer, rouge
from inkveil.rewrite.utility.treatments import ORIGINAL, Treated, Treatments
from inkveil.rewrite.utility.words import bleu, count_leaked, word_outcomes
from inkveil.span import Span

# Shows how much the summariser learns at all, and so how much a method could cost.
UNTRAINED = "no training"


@dataclass(frozen=True, slots=True)
class Block:
    """`methods` holds each method's figures by name: counts, fractions and estimates."""

    data: str
    texts: int
    entities_from: str | None
    methods: dict[str, dict[str, Any]]
    # How many entities and test rows the figures rest on.
    sizes: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Study:
    """Rewriters and the summariser get `sample` texts of a set. The other methods also get all."""

    treatments: Treatments
    entities: Entities
    summarizer: Summarizer | None = None
    sample: int = 200
    seed: int = 1
    report: Callable[[str], object] = lambda step: None

    def can_measure(self, data: DataSet) -> bool:
        return data.has_labels or self._summarizes(data) or bool(self.entities.source_for(data.train))

    def blocks(self, data: DataSet) -> Iterator[Block]:
        quick, slow, summarizes = self.treatments.quick, self.treatments.slow, self._summarizes(data)
        sampled = bool(slow or summarizes)
        if not sampled or (len(data.train) > self.sample and (data.has_labels or self.entities.source_for(data.train))):
            yield self._block(data, data.train, quick, summarizes=False)
        if sampled:
            yield self._block(data, data.train[: self.sample], [*quick, *slow], summarizes=summarizes)

    def _summarizes(self, data: DataSet) -> bool:
        return self.summarizer is not None and data.has_summaries

    def _block(self, data: DataSet, train: list[Example], methods: list[str], *, summarizes: bool) -> Block:
        block = Block(data.name, len(train), self.entities.source_for(train), {})
        entities = self.entities.of(train) if block.entities_from else []
        treated = {}
        for method in methods:
            self.report(f"{data.name}: {method} on {len(train):,} texts")
            treated[method] = self.treatments.apply(method, train, summaries=summarizes)
            block.methods[method] = _text_figures([example.text for example in train], entities, treated[method])
        if block.entities_from:
            block.sizes["entities"] = sum(map(len, entities))
        if data.has_labels:
            self._add_classification(block, train, treated, data.test)
        if self.summarizer and summarizes:
            self._add_summarization(block, self.summarizer, treated, data.test[: self.sample])
        return block

    def _add_classification(
        self, block: Block, train: list[Example], treated: dict[str, list[Treated]], test: list[Example]
    ) -> None:
        labels, gold = ([str(example.label) for example in part] for part in (train, test))
        if len(set(labels)) < 2:
            raise InputError(f"{block.data}: the {len(train):,} training texts all have one label")
        texts = [example.text for example in test]
        scorers = {
            method: macro_f1(gold, classify([row.text for row in rows], labels, texts, self.seed))
            for method, rows in treated.items()
        }
        self._add(block, "classification_f1", scorers, len(test))
        block.sizes["classified"] = len(test)

    def _add_summarization(
        self, block: Block, summarizer: Summarizer, treated: dict[str, list[Treated]], test: list[Example]
    ) -> None:
        texts, references = [example.text for example in test], [str(example.summary) for example in test]
        scorers = {}
        for method, rows in {**treated, UNTRAINED: []}.items():
            self.report(f"{block.data}: the summariser, with {method}")
            summaries = summarizer.summarize([(row.text, row.summary) for row in rows], texts, self.seed)
            scorers[method] = rouge(references, summaries)
        for kind in ROUGES:
            self._add(block, kind, {method: by_kind[kind] for method, by_kind in scorers.items()}, len(test))
        block.sizes["summarized"] = len(test)

    def _add(self, block: Block, name: str, scorers: dict[str, Scorer], size: int) -> None:
        for method, estimate in estimates(scorers, size, baseline=ORIGINAL, seed=self.seed).items():
            block.methods.setdefault(method, {})[name] = estimate


def _text_figures(originals: list[str], entities: Sequence[list[Span]], treated: list[Treated]) -> dict[str, Any]:
    unchecked = [row.unchecked for row in treated]
    figures: dict[str, Any] = {"bleu": bleu(originals, unchecked)}
    if pieces := sum(row.pieces for row in treated):
        figures["failed_replies"] = sum(row.faults for row in treated) / pieces
    if entities:
        outcomes = sum(map(word_outcomes, originals, entities, unchecked), Counter[str]())
        figures |= {name: outcomes[name] for name in ("tp", "tn", "fp", "fn")}
        if mentions := sum(map(len, entities)):
            figures["f1"] = 2 * outcomes["tp"] / max(1, 2 * outcomes["tp"] + outcomes["fp"] + outcomes["fn"])
            figures["leaked"] = sum(map(count_leaked, originals, entities, unchecked)) / mentions
            checked = [row.text for row in treated]
            if pieces:
                figures["leaked_after_check"] = sum(map(count_leaked, originals, entities, checked)) / mentions
    return figures
