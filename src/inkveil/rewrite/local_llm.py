"""A chat model that runs in this process."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace

from inkveil.errors import InputError
from inkveil.rewrite.generation import decode_plainly, generate, room_for
from inkveil.rewrite.loading import identity_of, load_model
from inkveil.rewrite.model import Reply
from inkveil.rewrite.prompt import LONGEST_PIECE, messages_for, text_within


class LocalLLM:
    """The folder or name of an instruction-tuned transformers model. `prompt` replaces the instruction."""

    longest = LONGEST_PIECE
    packs = True

    def __init__(self, source: str | os.PathLike[str], *, prompt: str | None = None, device: str = "cpu") -> None:
        self._model, self._tokenizer = load_model(source, "AutoModelForCausalLM", device=device)
        if not self._tokenizer.chat_template:
            raise InputError(f"{os.fspath(source)}: has no chat template. Use an instruction-tuned model.")
        decode_plainly(self._model)
        self._instruction = prompt
        self.identity = f"llm {identity_of(source, self._model)} {prompt}"

    def complete(self, pieces: Sequence[str], labels: Collection[str]) -> list[Reply]:
        prompts = [self._tokens(self._chat(messages_for(piece, labels, self._instruction))) for piece in pieces]
        replies = generate(
            self._model, self._tokenizer, prompts, [room_for(len(self._tokens(each))) for each in pieces]
        )
        return [replace(reply, text=text_within(reply.text, each)) for reply, each in zip(replies, pieces, strict=True)]

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer(text, add_special_tokens=False)["input_ids"])

    def _chat(self, messages: list[dict[str, str]]) -> str:
        from jinja2 import TemplateError

        options = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
        try:
            return str(self._tokenizer.apply_chat_template(messages, **options))
        except TemplateError:
            # Some templates know no system role.
            system, first, *rest = messages
            merged = {"role": "user", "content": f"{system['content']}\n\n{first['content']}"}
            return str(self._tokenizer.apply_chat_template([merged, *rest], **options))
