"""Compare a treated text with its original, word by word."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from inkveil.extras import require
from inkveil.replace.spelling import WORD, fold
from inkveil.rewrite.pieces import spans_within
from inkveil.rewrite.survivors import Haystack, Survivors
from inkveil.span import Span


def word_outcomes(original: str, entities: Sequence[Span], treated: str) -> Counter[str]:
    """Count each word of `original` as "tp", "tn", "fp" or "fn", after Yermilov, Raheja and Chernodub (2023)."""
    places = list(WORD.finditer(original))
    before, after = [place[0] for place in places], WORD.findall(treated)
    outcomes: Counter[str] = Counter()
    for change, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        new = after[new_start:new_end]
        still_there = set(map(fold, new))
        names_something = not all(map(str.islower, new))
        for place in places[start:end]:
            word = place[0]
            if not spans_within(entities, place.span()):
                outcomes["tn" if change == "equal" else "fp"] += 1
            elif new and fold(word) not in still_there and (names_something or word.islower()):
                outcomes["tp"] += 1
            else:
                outcomes["fn"] += 1
    return outcomes


def count_leaked(original: str, entities: Sequence[Span], treated: str) -> int:
    """How many of `entities` can still be read anywhere in `treated`. One word of a person's name is enough."""
    haystack = Haystack(treated)
    return sum(bool(Survivors(original, [entity]).find(haystack)) for entity in entities)


def bleu(originals: Sequence[str], treated: Sequence[str]) -> float:
    scorer = require("sacrebleu", extra="utility").BLEU(force=True)
    return min(1.0, float(scorer.corpus_score(list(treated), [list(originals)]).score) / 100)
