"""The ad-hoc recognisers of a request: patterns, deny lists and context words."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from inkveil.serve.presidio.fields import Fields
from inkveil.serve.presidio.hits import Hit
from inkveil.serve.presidio.patterns import USUAL_FLAGS, Budget, Expression
from inkveil.serve.refusals import Refusal

_KEYS = frozenset(
    {"supported_entity", "supported_entities", "patterns", "deny_list", "name", "supported_language", "context"}
    | {"deny_list_score", "global_regex_flags", "version", "country_code"}
)
_CONTEXT_GAIN, _LEAST_WITH_CONTEXT = 0.35, 0.4
_CONTEXT_WORDS, _CONTEXT_REACH, _LONGEST_FILLER = 5, 200, 3
# Each hit repeats the names and the pattern.
_LONGEST_REPEATED = 500
_WORD = re.compile(r"\w+")


class _Pattern(NamedTuple):
    name: str
    source: str
    score: float


class Recognizer:
    def __init__(self, fields: Fields, number: int) -> None:
        self._place = place = f"ad-hoc recognizer {number}"
        if not fields.content.keys() <= _KEYS:
            fields.refuse(f"{place} has an unknown key")
        one, several = fields.get("supported_entity", str, ""), fields.strings("supported_entities")
        if bool(one) == bool(several):
            raise Refusal(500, f"{place} needs either supported_entity or supported_entities")
        self.entity = one or several[0]
        self.language = fields.get("supported_language", str, "en")
        self._name = fields.get("name", str, "") or "PatternRecognizer"
        self._flags = fields.get("global_regex_flags", int, USUAL_FLAGS)
        self._context = [word.lower() for word in fields.strings("context") if word]
        self._patterns = [
            _Pattern(each.get("name", str, ""), each.required("regex", str), each.required("score", float))
            for each in fields.objects("patterns")
        ]
        if denied := fields.strings("deny_list"):
            # Longest first, so that an entry never hides the rest of a longer one.
            literals = "|".join(regex.escape(entry) for entry in sorted(denied, key=len, reverse=True) if entry)
            score = fields.get("deny_list_score", float, 1.0)
            self._patterns.append(_Pattern("deny_list", rf"(?<!\w)(?:{literals})(?!\w)", score))
        if not self._patterns:
            raise Refusal(500, f"{place} needs patterns or a deny_list")
        names = (self.entity, self._name, *self._context, *(pattern.name for pattern in self._patterns))
        if max(map(len, names)) > _LONGEST_REPEATED:
            raise Refusal(500, f"{place} has a name or context word of more than {_LONGEST_REPEATED} characters")
        if not all(0 <= pattern.score <= 1 for pattern in self._patterns):
            raise Refusal(500, f"{place} has a score outside 0 to 1")

    def hits(self, texts: Sequence[str], context: Sequence[str], budget: Budget) -> Iterator[tuple[int, Hit]]:
        """Each hit beside the index of its text. `context` holds the request's own context words, in lower case."""
        given = self._supporting(context)
        for number, pattern in enumerate(self._patterns, 1):
            expression = Expression(pattern.source, self._flags, f"pattern {number} of {self._place}", budget)
            for index, text in enumerate(texts):
                for start, end in expression.places_in(text):
                    word = given or (self._supporting(_words_before(text, start, end)) if self._context else "")
                    if pattern.score or word:
                        yield index, self._hit(start, end, pattern, word)

    def _supporting(self, words: Sequence[str]) -> str:
        joined = " ".join(words)
        return next((cue for cue in self._context if cue in joined), "")

    def _hit(self, start: int, end: int, pattern: _Pattern, word: str) -> Hit:
        score = min(max(pattern.score + _CONTEXT_GAIN, _LEAST_WITH_CONTEXT), 1.0) if word else pattern.score
        explanation = {
            "recognizer": self._name,
            "pattern_name": pattern.name,
            "pattern": pattern.source[:_LONGEST_REPEATED],
            "original_score": pattern.score,
            "textual_explanation": "it matches a pattern of the request",
            "score_context_improvement": score - pattern.score,
            "supportive_context_word": word,
            "regex_flags": self._flags,
        }
        return Hit(start, end, self.entity, score, 1, explanation)


def _words_before(text: str, start: int, end: int) -> list[str]:
    """Presidio does not count stop words towards the five. Short words stand in for them here."""
    words = _WORD.findall(text[max(start - _CONTEXT_REACH, 0) : start].lower())
    counted = [index for index, word in enumerate(words) if len(word) > _LONGEST_FILLER]
    first = counted[-_CONTEXT_WORDS] if len(counted) >= _CONTEXT_WORDS else 0
    return [*words[first:], text[start : min(end, start + _CONTEXT_REACH)].lower()]
