"""TAB's weight of a masked stretch: how hard a masked language model finds it to guess."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence

from inkveil.errors import InputError
from inkveil.evaluate.ranges import Range
from inkveil.extras import require

Weighting = Callable[[str, Sequence[Range]], Sequence[float]]

_BLOCK = 100


class BertWeighting:
    """Weigh each range by -ln p, where p is the lowest probability that the model gives to one of its word pieces."""

    def __init__(self, model: str) -> None:
        self._torch = require("torch", extra="bert")
        transformers = require("transformers", extra="bert")
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(model, local_files_only=True)
            self._model = transformers.AutoModelForMaskedLM.from_pretrained(model, local_files_only=True).eval()
        except (OSError, ValueError):
            raise InputError(
                f"{model}: no masked language model in that folder or in the local cache. inkveil downloads nothing; "
                "to fetch the one that TAB uses, run: hf download google-bert/bert-base-uncased"
            ) from None

    def __call__(self, text: str, ranges: Sequence[Range]) -> list[float]:
        if not ranges:
            return []
        encoded = self._tokenizer(text, return_offsets_mapping=True, verbose=False)
        pieces = [(start, end, index) for index, (start, end) in enumerate(encoded["offset_mapping"]) if start < end]
        starts, ends = [piece[0] for piece in pieces], [piece[1] for piece in pieces]
        inside = [
            [piece[2] for piece in pieces[bisect_right(ends, start) : bisect_left(starts, end)]]
            for start, end in ranges
        ]
        surprise = self._surprise(encoded["input_ids"], sorted(set().union(*inside)))
        return [max((surprise[index] for index in indices), default=0.0) for indices in inside]

    def _surprise(self, ids: list[int], hidden: list[int]) -> list[float]:
        """Mask all hidden pieces at once, keep them out of attention, and read the text in separate blocks."""
        torch = self._torch
        truth = torch.tensor(ids)
        shown, attention, surprise = truth.clone(), torch.ones_like(truth), torch.zeros(len(ids))
        shown[hidden], attention[hidden] = self._tokenizer.mask_token_id, 0
        with torch.inference_mode():
            for number in sorted({index // _BLOCK for index in hidden}):
                block = slice(number * _BLOCK, (number + 1) * _BLOCK)
                logits = self._model(input_ids=shown[None, block], attention_mask=attention[None, block]).logits[0]
                surprise[block] = torch.nn.functional.cross_entropy(logits, truth[block], reduction="none")
        return list(surprise.tolist())
