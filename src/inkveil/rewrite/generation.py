"""Greedy decoding in batches, which also tells whether the model finished."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from inkveil.extras import require
from inkveil.rewrite.model import Reply

# Takes the prompts, the tokens so far and the scores of the next, and gives new scores.
Steer = Callable[[Any, Any, Any], Any]

_BATCH = 16
_TOKEN_IDS = ("bos_token_id", "eos_token_id", "pad_token_id", "decoder_start_token_id", "forced_bos_token_id")
_USUAL_CONTEXT = 2048


def room_for(tokens: int) -> int:
    """The most tokens that the rewrite of so many may take. Invented names take more than real ones."""
    return 2 * tokens + 24


def decode_plainly(model: Any) -> None:
    """Drop the model's own decoding settings.

    BART's forbid repeating three words, which a copy must do, and force an end token, which would hide a cut.
    """
    ids = {name: getattr(model.generation_config, name, None) for name in _TOKEN_IDS}
    model.generation_config = require("transformers", extra="rewrite").GenerationConfig(**ids)


def generate(
    model: Any, tokenizer: Any, prompts: Sequence[list[int]], limits: Sequence[int], steer: Steer | None = None
) -> list[Reply]:
    """A prompt that leaves the model no room is not run, and counts as cut off."""
    context = getattr(model.config, "max_position_embeddings", None) or _USUAL_CONTEXT
    replies = [Reply("", cut_off=True)] * len(prompts)
    fitting = sorted(
        (at for at, prompt in enumerate(prompts) if len(prompt) < context), key=lambda at: len(prompts[at])
    )
    for first in range(0, len(fitting), _BATCH):
        batch = fitting[first : first + _BATCH]
        used = 1 if model.config.is_encoder_decoder else len(prompts[batch[-1]])
        limit = min(max(limits[at] for at in batch), context - used)
        rows = _run(model, tokenizer, [prompts[at] for at in batch], limit, steer)
        for at, row in zip(batch, rows, strict=True):
            replies[at] = _reply(model, tokenizer, row[used : used + limits[at]])
    return replies


def _run(model: Any, tokenizer: Any, prompts: list[list[int]], limit: int, steer: Steer | None) -> list[list[int]]:
    torch = require("torch", extra="rewrite")
    width = max(map(len, prompts))
    pad = tokenizer.eos_token_id if tokenizer.pad_token_id is None else tokenizer.pad_token_id

    def padded(rows: list[list[int]], filler: int) -> Any:
        fills = [[filler] * (width - len(row)) for row in rows]
        right = model.config.is_encoder_decoder
        joined = [row + fill if right else fill + row for row, fill in zip(rows, fills, strict=True)]
        return torch.tensor(joined, device=model.device)

    tokens = padded(prompts, pad)
    with torch.inference_mode():
        rows: list[list[int]] = model.generate(
            input_ids=tokens,
            attention_mask=padded([[1] * len(prompt) for prompt in prompts], 0),
            max_new_tokens=limit,
            pad_token_id=pad,
            logits_processor=[partial(steer, tokens)] if steer else None,
        ).tolist()
    return rows


def _reply(model: Any, tokenizer: Any, tokens: list[int]) -> Reply:
    ends = model.generation_config.eos_token_id
    end = next((at for at, token in enumerate(tokens) if token in (ends if isinstance(ends, list) else [ends])), None)
    text = tokenizer.decode(tokens[:end], skip_special_tokens=True, clean_up_tokenization_spaces=False)
    return Reply(text, cut_off=end is None)
