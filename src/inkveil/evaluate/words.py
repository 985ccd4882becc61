"""Cut text into tokens, and say which of them may be left unmasked or uncounted."""

import re
import string
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Final

from inkveil.errors import InputError, describe_unknown
from inkveil.evaluate.ranges import Range, Ranges
from inkveil.extras import require

TOKENIZERS: Final = ("words", "spacy", "spacy-tagger")
SKIP_RULES: Final = ("none", "always", "errors")

# A run of letters, digits and combining accents, or one other visible character.
WORD: Final = re.compile(r"[\w\u0300-\u036f]+|\S")

# TAB does not ask for these to be masked inside a mention.
_HARMLESS_SIGNS: Final = frozenset(" ,.-;:/&()[]'\"\u2013\u2019\u201c\u201d")
_HARMLESS_WORDS: Final = frozenset({"mr", "mrs", "ms", "no", "nr", "about"})
_HARMLESS_TAGS: Final = frozenset({"ADP", "PART", "CCONJ", "DET"})
_TAB_PIPELINE: Final = "en_core_web_md"


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# Stand-ins for those tags. They match as written, so that an initial "A" or the name "An" still counts as a leak.
_FUNCTION_WORDS: Final = _words(
    "a above across after against all along among an and another any around as at before behind below between both but "
    "by during each either every for from in inside into near neither nor not of off on onto or outside over per since "
    "some than that the The these this those through throughout to towards under until up upon via with within without"
)
_POSSESSIVE = re.compile(r"(?<=\w['\u2019])s\b")

_ALWAYS_SKIPPED: Final = frozenset(string.punctuation) | _words(
    ">> >>> >>>> street st. st de rue via and or do as of day address country state city"
)
_SKIPPED_SINCE: Final = _words(
    ">>>>> >>>>>> 's a the zip po apt unit corner p.o. box suite mr. mrs. miss year years y/o month months old morning "
    "noon afternoon night evening this first last week weeks weekend days age ago inc inc. ltd"
)


@dataclass(slots=True)
class Tokens:
    text: str = field(repr=False)
    bounds: list[Range]
    # Function words as a tagger found them. Without one, a word list stands in.
    function_words: Ranges | None = None
    english: bool = True

    def harmless(self, start: int, end: int) -> bool:
        """Whether TAB lets all of start..end stay visible."""
        text = self.text
        if self.function_words is not None:
            return all(_HARMLESS_SIGNS.issuperset(text[a:b]) for a, b in self.function_words.gaps(start, end))
        position = start
        while position < end:
            if text[position] in _HARMLESS_SIGNS:
                position += 1
            elif (after := self._after_listed_word(position)) is None:
                return False
            else:
                position = after
        return True

    def _after_listed_word(self, position: int) -> int | None:
        text = self.text
        if (position and text[position - 1].isalnum()) or not (match := WORD.match(text, position)):
            return None
        listed = match[0].lower() in _HARMLESS_WORDS or (
            self.english and (match[0] in _FUNCTION_WORDS or _POSSESSIVE.match(text, position))
        )
        return match.end() if listed else None


class Tokenizer:
    """`spacy` gives the tokens of presidio-evaluator; `spacy-tagger` adds the parts of speech that TAB uses."""

    def __init__(self, name: str) -> None:
        if name not in TOKENIZERS:
            raise InputError(describe_unknown("tokenizer", name, TOKENIZERS))
        self.tags = name == "spacy-tagger"
        self._pipeline = None if name == "words" else _spacy_pipeline(tags=self.tags)

    def __call__(self, text: str, lang: str | None) -> Tokens:
        english = lang in (None, "en")
        if self._pipeline is None:
            return Tokens(text, list(map(re.Match.span, WORD.finditer(text))), english=english)
        self._pipeline.max_length = max(self._pipeline.max_length, len(text))
        tokens = self._pipeline(text)
        bounds = [(token.idx, token.idx + len(token)) for token in tokens]
        if not self.tags:
            return Tokens(text, bounds, english=english)
        harmless = (token.pos_ in _HARMLESS_TAGS or token.lower_ in _HARMLESS_WORDS for token in tokens)
        return Tokens(text, bounds, Ranges(bound for bound, is_so in zip(bounds, harmless, strict=True) if is_so))

    def skip_words(self, rule: str) -> frozenset[str]:
        """The words that presidio-evaluator left out always (until 0.1.3), or leaves out of errors (since 0.2)."""
        if rule not in SKIP_RULES:
            raise InputError(describe_unknown("skip rule", rule, SKIP_RULES))
        if rule != "errors":
            return _ALWAYS_SKIPPED if rule == "always" else frozenset()
        stop_words = _FUNCTION_WORDS if self._pipeline is None else self._pipeline.Defaults.stop_words
        return _ALWAYS_SKIPPED.union(_SKIPPED_SINCE, stop_words, [""])


@cache
def _spacy_pipeline(*, tags: bool) -> Any:
    spacy = require("spacy", extra="spacy")
    if not tags:
        return spacy.blank("en")
    try:
        return spacy.load(_TAB_PIPELINE, exclude=["ner", "lemmatizer"])
    except OSError:
        raise InputError(f"this needs a trained pipeline. Run: python -m spacy download {_TAB_PIPELINE}") from None
