"""A model that translates a sentence into its pseudonymized form."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from inkveil.rewrite.generation import decode_plainly, generate, room_for
from inkveil.rewrite.loading import identity_of, load_model
from inkveil.rewrite.manifest import read_manifest
from inkveil.rewrite.model import Reply
from inkveil.rewrite.pairs import LONGEST_SENTENCE


class Seq2Seq:
    """A folder from `inkveil train --kind seq2seq`, or the folder or name of any such transformers model."""

    longest = LONGEST_SENTENCE
    packs = False

    def __init__(self, source: str | os.PathLike[str], *, device: str = "cpu") -> None:
        read_manifest(Path(source))
        self._model, self._tokenizer = load_model(source, "AutoModelForSeq2SeqLM", device=device)
        decode_plainly(self._model)
        self.identity = f"seq2seq {identity_of(source, self._model)}"

    def complete(self, pieces: Sequence[str], labels: Collection[str]) -> list[Reply]:
        # Struck-out HTML has a literal "</s>", which must not end the sentence.
        prompts = self._tokenizer(list(pieces), split_special_tokens=True)["input_ids"]
        limits = [room_for(len(prompt)) for prompt in prompts]
        return generate(self._model, self._tokenizer, prompts, limits, copy_or_invent)


def copy_or_invent(sources: Any, _written: Any, scores: Any) -> Any:
    """Forbid the source's tokens where all others together are likelier.

    The chance of a stand-in is spread over thousands of names, so the single likeliest token is often the real name.
    """
    in_source = scores.new_zeros(scores.shape).scatter(1, sources, 1.0).bool()
    copies = (scores.softmax(1) * in_source).sum(1, keepdim=True)
    return scores.masked_fill(in_source & (copies < 0.5), float("-inf"))
