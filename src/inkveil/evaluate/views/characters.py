"""Characters: how much personal data is covered, and how much else is masked with it."""

from collections import defaultdict
from typing import Final

from inkveil.evaluate.answers import Gold, Output
from inkveil.evaluate.counts import ALL_TYPES, Counts, Formula, ratio
from inkveil.evaluate.ranges import Range, Ranges, count_letters

FIGURES: Final[dict[str, Formula]] = {
    "characters.covered": ratio("personal_masked", "personal"),
    "characters.excess": ratio("unannotated_masked", "unannotated"),
    "characters.exposed": ratio("exposed_documents", "documents"),
    "characters.spill": ratio("out_of_scope_masked", "out_of_scope"),
    "characters.direct": ratio("direct_hidden", "direct"),
    "characters.quasi": ratio("quasi_hidden", "quasi"),
}
AMOUNTS: Final = {
    "documents": "documents",
    "characters.exposed_documents": "exposed_documents",
    "characters.personal": "personal",
    "characters.unannotated": "unannotated",
    "characters.out_of_scope": "out_of_scope",
}
# A label's excess is what was masked under that label, as a share of all unannotated text.
SHARED_BY_LABELS: Final = frozenset({"unannotated"})


def count(gold: Gold, output: Output, counts: Counts) -> None:
    count_totals(gold, output.masked, counts)
    text, masked = gold.text, output.masked

    # Types may overlap, so their counts need not add up to the totals.
    personal: dict[str, list[Range]] = defaultdict(list)
    for mention in gold.wanted:
        personal[mention.type].append((mention.after_title, mention.end))
    for type_name, ranges in personal.items():
        merged = ranges if len(ranges) == 1 else list(Ranges(ranges))
        _count_coverage(counts, type_name, count_letters(text, merged), count_letters(text, masked.outside(merged)))

    if not gold.recall_only:
        excess: dict[str, list[Range]] = defaultdict(list)
        for mark in output.marks:
            if not gold.annotated.covers(mark.start, mark.end):
                excess[mark.type] += gold.annotated.gaps(mark.start, mark.end)
        for type_name, ranges in excess.items():
            counts[type_name, "unannotated_masked"] = Ranges(ranges).size()
    _count_marked_entities(gold, masked, counts)


def count_totals(gold: Gold, masked: Ranges, counts: Counts) -> None:
    text = gold.text
    _count_coverage(counts, ALL_TYPES, gold.personal_letters, count_letters(text, masked.outside(gold.personal)))
    if gold.out_of_scope_letters:
        left = count_letters(text, masked.outside(gold.out_of_scope))
        counts[ALL_TYPES, "out_of_scope"] += gold.out_of_scope_letters
        counts[ALL_TYPES, "out_of_scope_masked"] += gold.out_of_scope_letters - left
    if not gold.recall_only:
        counts[ALL_TYPES, "unannotated"] += len(text) - gold.annotated.size()
        counts[ALL_TYPES, "unannotated_masked"] += sum(end - start for start, end in gold.annotated.outside(masked))


def _count_coverage(counts: Counts, type_name: str, letters: int, leaked: int) -> None:
    counts[type_name, "documents"] += 1
    counts[type_name, "personal"] += letters
    counts[type_name, "personal_masked"] += letters - leaked
    if leaked:
        counts[type_name, "exposed_documents"] += 1


def _count_marked_entities(gold: Gold, masked: Ranges, counts: Counts) -> None:
    """Stricter than TAB's own entity recall: no letter or digit of any mention may stay, whatever word it is in."""
    kinds: dict[str, tuple[str, str]] = {}
    leaking = set()
    for mention in gold.wanted:
        entity = mention.annotation.entity_id
        if entity is not None and mention.annotation.identifier is not None:
            kinds.setdefault(entity, ("direct" if mention.direct else "quasi", mention.type))
            if count_letters(gold.text, masked.gaps(mention.after_title, mention.end)):
                leaking.add(entity)
    for entity, (kind, type_name) in kinds.items():
        counts[type_name, kind] += 1
        counts[type_name, f"{kind}_hidden"] += entity not in leaking
