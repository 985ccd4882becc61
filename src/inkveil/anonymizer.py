"""The public object, which joins detection and replacement."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from inkveil.detect.pipeline import Pipeline
from inkveil.detect.tiers import TaggerSource, load_taggers, name_threshold_share
from inkveil.errors import InputError, describe_unknown
from inkveil.languages import LANGUAGES
from inkveil.parallel import default_threads, ordered_map
from inkveil.policy import Policy
from inkveil.replace.render import render
from inkveil.span import Span


@dataclass(frozen=True, slots=True)
class Result:
    """The masked text, and the spans that were replaced, as offsets into the original."""

    text: str = field(repr=False)
    spans: list[Span]


class Anonymizer:
    """Finds and replaces personal data. One instance may be shared between threads.

    Models are loaded and checked here, so a missing or altered one raises `ModelError` at once.
    """

    def __init__(
        self,
        policy: str | os.PathLike[str] | Policy = "default",
        tier: str = "balanced",
        operator: str = "placeholder",
        taggers: Sequence[TaggerSource] | None = None,
        key: str | bytes | None = None,
        vault: str | os.PathLike[str] | None = None,
        scope: str | None = None,
        threads: int | None = None,
        *,
        device: str = "cpu",
    ) -> None:
        if threads is not None and (not isinstance(threads, int) or threads < 1):
            raise InputError("threads must be a whole number, at least 1")
        self._tier = tier
        self._threads = threads or default_threads()
        policy = Policy.load(policy)
        loaded = load_taggers(tier, taggers, device=device, threads=self._threads)
        self._pipeline = Pipeline(policy, loaded, name_threshold_share(tier))

    def detect(
        self, text: str, lang: str | None = None, *, progress: Callable[[int], object] | None = None
    ) -> list[Span]:
        """Sorted spans that never overlap. `progress` is told how many more characters are done.

        `lang` is checked but narrows nothing: a French number in an English e-mail is found.
        """
        if lang is not None and (code := str(lang).lower()[:2]) not in LANGUAGES:
            raise InputError(describe_unknown("language", code, LANGUAGES))
        return self._pipeline.detect(text, progress)

    def detect_many(self, texts: Iterable[str]) -> Iterator[list[Span]]:
        """`detect` on each text, lazily and in order."""
        if isinstance(texts, str):
            raise InputError("detect_many takes an iterable of texts; for one text, call detect")
        # Rules alone hold the interpreter's lock throughout, so threads would only slow them.
        return ordered_map(self._pipeline.detect, texts, self._threads if self._pipeline.taggers else 1)

    def anonymize(
        self, text: str, lang: str | None = None, *, progress: Callable[[int], object] | None = None
    ) -> Result:
        spans = self.detect(text, lang, progress=progress)
        return Result(render(text, spans), spans)

    def sweep(self, text: str, thresholds: Sequence[float]) -> list[list[Span]]:
        """What `detect` would give with each of `thresholds` as the policy's, from one pass of the models."""
        return self._pipeline.sweep(text, [self._pipeline.thresholds_at(threshold) for threshold in thresholds])

    def fingerprint(self) -> dict[str, str]:
        """The tier, and SHA-256 sums of the models and the policy. A tagger of the caller's counts by its class."""
        models = [getattr(tagger, "digest", type(tagger).__qualname__) for tagger in self._pipeline.taggers]
        return {
            "tier": self._tier,
            "model": hashlib.sha256(" ".join(models).encode()).hexdigest(),
            "policy": hashlib.sha256(self._pipeline.policy.to_toml().encode()).hexdigest(),
        }
