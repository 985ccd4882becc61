"""Words that a tagger takes for a person: eponymous diseases and signs, pronouns, greetings and code."""

import re
from collections.abc import Iterator

from inkveil.detect.gate.code import is_identifier
from inkveil.detect.rules.page import Page, folded
from inkveil.span import Span

_SAME_CLAUSE_BACKWARDS = re.compile(r"[aA '?-]*+")
_OF = frozenset({"de", "di", "d", "of", "von", "del"})


def drop_false_names(page: Page, names: list[Span]) -> Iterator[Span]:
    """The spans among `names` that are not people."""
    bare_eponyms, people = [], set()
    for span in names:
        words = page.words[span.start : span.end].split()
        if not words or _has_title(page, span.start):
            people.update(words)
        elif is_identifier(page, span.start, span.end) or _is_pronoun_or_greeting(page, span, words):
            yield span
        elif _names_condition(page, span, words):
            yield span
        elif words[0] in folded("operational", "plain_eponyms") and set(words[1:]) <= {"s", "barre", "jakob"}:
            bare_eponyms.append((span, words[0]))
        else:
            people.update(words)
    yield from (span for span, word in bare_eponyms if word not in people and _reads_as_condition(page, span))


def _has_title(page: Page, start: int) -> bool:
    earlier = page.words_before(start, 16)[-1:]
    return not folded("names", "titles").isdisjoint(earlier)


def _is_pronoun_or_greeting(page: Page, span: Span, words: list[str]) -> bool:
    is_initial = page.text.startswith(".", span.start + 1)
    return (
        len(words) == 1
        and span.end - span.start == len(words[0])
        and words[0] in folded("operational", "not_names")
        and not is_initial
    )


def _names_condition(page: Page, span: Span, words: list[str]) -> bool:
    conditions = folded("operational", "conditions")
    heads = folded("operational", "conditions", "medical_heads")
    eponyms = folded("operational", "eponyms", "plain_eponyms")
    clause = page.behind(_SAME_CLAUSE_BACKWARDS, span.start, 50)
    earlier, later = page.words[clause : span.start].split(), page.words_after(span.end)
    if heads.isdisjoint(words) and heads.isdisjoint(earlier[-4:]) and heads.isdisjoint(later[:4]):
        return False
    # The tagger may have marked the head word too, or only one name of "Guillain-Barré".
    while len(words) > 1 and (words[0] in heads or words[0] in _OF):
        earlier, words = [*earlier, words[0]], words[1:]
    while len(words) > 1 and (words[-1] in heads or words[-1] == "s"):
        words, later = words[:-1], [words[-1], *later]
    while earlier and earlier[-1] in eponyms:
        earlier = earlier[:-1]
    while later and later[0] in eponyms:
        later = later[1:]
    is_possessive = later[:1] == ["s"]
    after = later[is_possessive : is_possessive + 1]
    before = earlier[-2:-1] if earlier and earlier[-1] in _OF else [word for word in earlier[-1:] if word == "morbus"]
    if set(words) <= eponyms:
        # "Turner's test came back" may be about a patient, but only a few such heads are everyday words.
        is_everyday = is_possessive and after in (["test"], ["score"], ["operation"], ["position"], ["body"], ["cell"])
        return not is_everyday and not heads.isdisjoint(before + after)
    is_one_name = " " not in page.text[span.start : span.end].strip() or len(words) == 1
    return is_one_name and not conditions.isdisjoint(before + ([] if is_possessive else after))


def _reads_as_condition(page: Page, span: Span) -> bool:
    """An eponym with no head word: "has Parkinson's", "l'Alzheimer", but not "Parkinson called" or "Dear Parkinson"."""
    earlier = page.words_before(span.start, 24)[-1:]
    return page.shape[max(0, span.start - 2) : span.start] in ("a ", "a'", "a?") and not folded(
        "operational", "before_condition"
    ).isdisjoint(earlier)
