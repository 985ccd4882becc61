"""A chat model behind an OpenAI-compatible endpoint."""

import json
import os
import re
from collections.abc import Collection, Sequence
from typing import Any, Final

from inkveil.errors import BlockedError, InputError
from inkveil.parallel import ordered_map
from inkveil.rewrite.model import Reply
from inkveil.rewrite.prompt import LONGEST_PIECE, messages_for, text_within
from inkveil.rewrite.transport import RejectedError, Transport

# Not OPENAI_API_KEY, which would go to whatever endpoint is named.
KEY_VARIABLE: Final = "INKVEIL_LLM_API_KEY"

_FINISHED = (None, "stop", "eos", "eos_token", "end_turn", "stop_sequence")
_SPARE_TOKENS = 32
_HINTS = {
    **dict.fromkeys((301, 302, 303, 307, 308), "Redirects are not followed."),
    **dict.fromkeys((401, 403), f"The API key comes from {KEY_VARIABLE}."),
    404: "Check the model's name and the URL, which usually ends in /v1.",
}


class Endpoint:
    """The model `model` at `url`. It receives the raw text, so one off this machine needs `allow_remote`."""

    longest = LONGEST_PIECE
    packs = True

    def __init__(
        self,
        url: str,
        model: str,
        *,
        allow_remote: bool = False,
        prompt: str | None = None,
        timeout: float = 120.0,
        retries: int = 2,
        concurrency: int = 1,
        max_tokens: int | None = None,
    ) -> None:
        self._transport = Transport(url, allow_remote=allow_remote, timeout=timeout, retries=retries)
        if concurrency < 1 or (max_tokens is not None and max_tokens < 1):
            raise InputError("concurrency and max_tokens must be at least 1")
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not re.fullmatch(r"[ -~]*", key):
            raise InputError(f"{KEY_VARIABLE} holds characters that no API key has")
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._model, self._instruction = model, prompt
        self._concurrency, self._max_tokens = concurrency, max_tokens
        self._takes_classic_options = True
        self.identity = f"endpoint {self._transport.url} {model} {max_tokens} {prompt}"

    def complete(self, pieces: Sequence[str], labels: Collection[str]) -> list[Reply]:
        return list(ordered_map(lambda piece: self._ask(piece, labels), pieces, self._concurrency))

    def _ask(self, piece: str, labels: Collection[str]) -> Reply:
        body: dict[str, Any] = {"model": self._model, "messages": messages_for(piece, labels, self._instruction)}
        classic = self._takes_classic_options
        if classic:
            body |= {"temperature": 0, "max_tokens": self._max_tokens or len(piece.encode()) + _SPARE_TOKENS}
        elif self._max_tokens:
            body["max_completion_tokens"] = self._max_tokens
        try:
            return self._read(self._transport.post(body, self._headers), piece)
        except RejectedError as error:
            if error.status != 400 or not classic:
                raise BlockedError(f"{error}. {_HINTS.get(error.status, '')}".strip()) from None
        # OpenAI's reasoning models refuse both options.
        self._takes_classic_options = False
        return self._ask(piece, labels)

    def _read(self, answer: bytes, piece: str) -> Reply:
        try:
            choice = json.loads(answer)["choices"][0]
            message, ending = choice["message"], choice.get("finish_reason")
            content = message.get("content") or ""
            if isinstance(content, list):
                content = "".join(part["text"] for part in content if part["type"] == "text")
            text = text_within(content.encode(errors="replace").decode(), piece)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise BlockedError(f"the endpoint {self._transport.host} did not answer with a chat completion") from None
        return Reply(text, ending not in _FINISHED, bool(message.get("refusal")) or ending == "content_filter")
