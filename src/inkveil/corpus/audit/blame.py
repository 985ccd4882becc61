"""Find the words behind a filter's false alarms."""

import re
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Any

from inkveil.corpus.audit.excerpts import Detector, Excerpt
from inkveil.corpus.audit.rows import Row
from inkveil.corpus.filters.kinds import Filter, PersonalData, WordList
from inkveil.corpus.filters.verdict import SENTENCE, WORD, Marks, Range
from inkveil.evaluate.sampling import text_digest
from inkveil.span import Span

_Ranked = list[tuple[bytes, Excerpt]]
_MOST_WORDS = 20
_LONGEST_WORD = 60
_WORD = re.compile(rf"\w[\w'’*]{{0,{_LONGEST_WORD}}}(?<!['’])|\S")


class Blame:
    """Lists and personal data name their own causes. A classifier is questioned about a sample of its alarms."""

    def __init__(self, each: Filter, examples: int, explained: int) -> None:
        self._filter, self._most_examples, self._most_explained = each, examples, explained
        self._alarms = 0
        self._documents: Counter[str] = Counter()
        self._alone: Counter[str] = Counter()
        self._examples: dict[str, _Ranked] = defaultdict(list)
        self._sentences: _Ranked = []

    def add(self, row: Row, marks: Marks, spans: Sequence[Span]) -> None:
        self._alarms += 1
        rank, each = text_digest(row.text), self._filter
        if isinstance(each, WordList):
            causes = {key.removeprefix(WORD): tags[0][:2] for key, tags in marks.items() if key.startswith(WORD)}
        elif isinstance(each, PersonalData):
            causes = {f"[{s.label}]": (s.start, s.end) for s in spans if not each.labels or s.label in each.labels}
        else:
            start, end, _ = max(marks[SENTENCE], key=itemgetter(2))
            _keep_lowest(self._sentences, self._most_explained, rank, Excerpt.around(row.text, start, end, row.place))
            return
        for word, (start, end) in causes.items():
            self._count(word, rank, Excerpt.around(row.text, start, end, row.place))
            self._alone[word] += len(causes) == 1

    def report(self, score: Callable[[str], float], detect: Detector) -> dict[str, Any]:
        for rank, sentence in self._sentences:
            start, end = _weightiest_word(sentence, score)
            labels = [span.label for span in detect(sentence.text) if span.start < end and span.end > start]
            word = f"[{labels[0]}]" if labels else sentence.text[start:end].lower()
            self._count(word, rank, Excerpt(sentence.text, start, end, sentence.place))
        is_exact = isinstance(self._filter, WordList | PersonalData)
        words = [
            {
                "word": word,
                "documents": count,
                "alone": self._alone[word] if is_exact else None,
                "examples": [excerpt.masked(detect) for _, excerpt in self._examples[word]],
            }
            for word, count in sorted(self._documents.items(), key=lambda item: (-item[1], item[0]))[:_MOST_WORDS]
        ]
        explained = self._alarms if is_exact else len(self._sentences)
        return {"alarms": self._alarms, "explained": explained, "words": words}

    def _count(self, word: str, rank: bytes, excerpt: Excerpt) -> None:
        self._documents[word] += 1
        _keep_lowest(self._examples[word], self._most_examples, rank, excerpt)


def _keep_lowest(kept: _Ranked, most: int, rank: bytes, excerpt: Excerpt) -> None:
    insort(kept, (rank, excerpt), key=itemgetter(0))
    del kept[most:]


def _weightiest_word(sentence: Excerpt, score: Callable[[str], float]) -> Range:
    """Narrow down by halves: keep suspecting the half without which the sentence scores lower."""
    text = sentence.text
    tokens = [match.span() for match in _WORD.finditer(text, sentence.start, sentence.end)]
    words = [token for token in tokens if text[token[0]].isalnum()] or tokens

    def score_without(half: Iterable[Range]) -> float:
        starts, ends = zip(*half, strict=True)
        return score(text[sentence.start : starts[0]] + text[ends[-1] : sentence.end])

    while len(words) > 1:
        words = min(words[: len(words) // 2], words[len(words) // 2 :], key=score_without)
    return words[0]
