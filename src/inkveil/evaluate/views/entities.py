"""Entities: protected only when every mention is masked, by the definitions of the Text Anonymization Benchmark."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable
from itertools import accumulate
from typing import Final

from inkveil.evaluate.answers import Gold, Mention, Output
from inkveil.evaluate.counts import Counts, Formula, f_score, ratio
from inkveil.evaluate.ranges import Range, Ranges
from inkveil.evaluate.weighting import Weighting
from inkveil.evaluate.words import Tokens

_RUN = re.compile(r"\w+")

_TOKEN_PRECISION = ratio("token_votes", "token_ballots")
_TOKEN_RECALL = ratio("mention_tokens_masked", "mention_tokens")
FIGURES: Final[dict[str, Formula]] = {
    "entities.recall": ratio("entities_protected", "entities"),
    "entities.direct_recall": ratio("direct_entities_protected", "direct_entities"),
    "entities.quasi_recall": ratio("quasi_entities_protected", "quasi_entities"),
    "entities.mention_recall": ratio("mentions_masked", "mentions"),
    "entities.token_recall": _TOKEN_RECALL,
    "entities.mention_precision": ratio("mention_votes", "mention_ballots"),
    "entities.token_precision": _TOKEN_PRECISION,
    "entities.token_f1": f_score(_TOKEN_PRECISION, _TOKEN_RECALL, 1),
    "entities.weighted_mention_precision": ratio("weighted_mention_votes", "weighted_mention_ballots"),
    "entities.weighted_token_precision": ratio("weighted_token_votes", "weighted_token_ballots"),
}
AMOUNTS: Final = {"entities.direct": "direct_entities", "entities.quasi": "quasi_entities"}


def count(gold: Gold, output: Output, tokens: Tokens, weighting: Weighting | None, counts: Counts) -> None:
    for mentions in _entities(gold):
        if any(mention.in_scope for mention in mentions):
            _count_recall(mentions, output.masked, tokens, counts)
    _count_precision(gold, output, weighting, counts)


def _entities(gold: Gold) -> list[list[Mention]]:
    """Group mentions by their entity id or, where the data has none, by type and spelling."""
    entities: dict[Hashable, list[Mention]] = defaultdict(list)
    for mention in gold.mentions:
        name = mention.annotation.entity_id or (mention.type, gold.text[mention.after_title : mention.end].casefold())
        entities[mention.annotation.annotator, name].append(mention)
    return list(entities.values())


def _count_recall(mentions: list[Mention], masked: Ranges, tokens: Tokens, counts: Counts) -> None:
    def is_masked(start: int, end: int) -> bool:
        return masked.covers(start, end) or all(tokens.harmless(*gap) for gap in masked.gaps(start, end))

    protected, mentions_masked, runs, runs_masked = True, 0, 0, 0
    for mention in mentions:
        number = len(_RUN.findall(tokens.text, mention.start, mention.end))
        runs += number
        if is_masked(mention.start, mention.end):
            mentions_masked += 1
            runs_masked += number
        else:
            protected &= not mention.in_scope
            runs_masked += sum(is_masked(*run.span()) for run in _RUN.finditer(tokens.text, mention.start, mention.end))

    type_name = mentions[0].type
    for kind in ("entities", "direct_entities" if mentions[0].direct else "quasi_entities"):
        counts[type_name, kind] += 1
        counts[type_name, f"{kind}_protected"] += protected
    counts[type_name, "mentions"] += len(mentions)
    counts[type_name, "mentions_masked"] += mentions_masked
    counts[type_name, "mention_tokens"] += runs
    counts[type_name, "mention_tokens_masked"] += runs_masked


class _Annotator:
    def __init__(self, wanted: list[Range]) -> None:
        wanted.sort()
        self._starts = [start for start, _ in wanted]
        self._furthest = [0, *accumulate((end for _, end in wanted), max)]

    def agrees(self, start: int, end: int) -> bool:
        """Whether one mention that this annotator would mask holds all of start..end."""
        return self._furthest[bisect_right(self._starts, start)] >= end


def _count_precision(gold: Gold, output: Output, weighting: Weighting | None, counts: Counts) -> None:
    """Each annotator of the document has one vote on each predicted span, and on each word in one."""
    wanted: dict[str | None, list[Range]] = {mention.annotation.annotator: [] for mention in gold.mentions}
    for mention in gold.wanted:
        wanted[mention.annotation.annotator].append((mention.start, mention.end))
    annotators = [_Annotator(ranges) for ranges in wanted.values() or [[]]]

    marks, voters = output.marks, len(annotators)
    for mark in marks:
        votes = _votes(annotators, mark.start, mark.end)
        runs = [run.span() for run in _RUN.finditer(gold.text, mark.start, mark.end)]
        counts[mark.type, "mention_votes"] += votes
        counts[mark.type, "mention_ballots"] += voters
        counts[mark.type, "token_ballots"] += voters * len(runs)
        unanimous = votes == voters
        counts[mark.type, "token_votes"] += (
            votes * len(runs) if unanimous else sum(_votes(annotators, *r) for r in runs)
        )
    if weighting is None:
        return
    wholes = [(mark.type, (mark.start, mark.end)) for mark in marks]
    words = [(type_name, run.span()) for type_name, whole in wholes for run in _RUN.finditer(gold.text, *whole)]
    for unit, pieces in (("mention", wholes), ("token", words)):
        weights = weighting(gold.text, [piece for _, piece in pieces])
        for (type_name, piece), weight in zip(pieces, weights, strict=True):
            counts[type_name, f"weighted_{unit}_votes"] += weight * _votes(annotators, *piece)
            counts[type_name, f"weighted_{unit}_ballots"] += weight * voters


def _votes(annotators: list[_Annotator], start: int, end: int) -> int:
    return sum([annotator.agrees(start, end) for annotator in annotators])
