"""Reach every piece of text in chat messages of the OpenAI and Anthropic kinds."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from inkveil.errors import InputError
from inkveil.languages import words as listed
from inkveil.replace.json_scalars import edited, looks_like_parameter
from inkveil.replace.json_text import distinct
from inkveil.span import Span

Message = dict[str, Any]
# Takes a text and the key that it stands under, if any.
Change = Callable[[str, str], str]

# The protocol's own fields, which name no person and must reach the server unchanged.
_PROTOCOL = frozenset({"role", "type", "id", "tool_call_id", "tool_use_id", "call_id", "status", "signature"})
# What the server sealed, and refuses if one character differs.
_SEALED = frozenset({"encrypted_content", "encrypted_index", "thought_signature"})
_MEDIA = frozenset({"image_url", "image", "input_image", "input_audio", "audio", "file", "input_file", "document"})
_TEXT_PARTS = ("text", "input_text", "output_text")
_RESULT_PARTS = ("search_result", "fetch_result", "execution_result", "_result_error", "tool_reference")
_TOOLS = ("tool", "function")
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9_-]+")
# What is left of a token in a speaker's name.
_BARE_TOKEN = re.compile(r"([A-Z][A-Z_]*?)_(?:([0-9]+)(?:_([0-9]+))?|(1[a-z2-7]{26,}))")
_WORD = re.compile(r"[^\W\d_]+")
_DEEPEST = 100
# In place of a key: the text is itself a key that looks like a parameter's name, a speaker's name or a tool's result.
_PARAMETER, _SPEAKER, _RESULT = "<parameter>", "<speaker>", "<result>"


def masked(
    messages: Iterable[Any],
    detect: Callable[[str], list[Span]],
    replace_all: Callable[[list[tuple[str, list[Span]]]], list[str]],
) -> list[Message]:
    texts: list[tuple[str, str]] = []

    def collect(text: str, key: str) -> str:
        texts.append((text, key))
        return text

    copies = mapped(messages, collect, outgoing=True)
    spans = detect_together([_as_read(text, key) for text, key in texts], detect)
    # A tool fails without its parameter, so a tagger's word is not enough to mask one.
    parts = [
        (text, [span for span in found if key != _PARAMETER or span.source in ("rule", "policy")])
        for (text, key), found in zip(texts, spans, strict=True)
    ]
    names = {word for text, found in parts for span in found for word in _name_words(text, span)}
    for index, (text, key) in enumerate(texts):
        if key == _PARAMETER and names and names.issuperset(text.lower().split("_")):
            parts[index] = text, [Span(0, len(text), "PERSON")]
    # "Ada_Roth" goes last, so that the plain token stands for "Ada Roth".
    order = sorted(range(len(parts)), key=lambda index: texts[index][1] in (_PARAMETER, _SPEAKER))
    scalars: list[tuple[str, list[Span]]] = []

    def collect_scalar(text: str, spans: list[Span]) -> str:
        scalars.append((text, spans))
        return text

    # JSON is searched as it is written, where keys and nesting are cues, but is changed one scalar at a time.
    for index in order:
        edited(*parts[index], collect_scalar, bare=texts[index][1] == _RESULT)
    written = iter(replace_all(scalars))
    by_index = {
        index: edited(*parts[index], lambda _text, _spans: next(written), bare=texts[index][1] == _RESULT)
        for index in order
    }
    replaced = (by_index[index] for index in range(len(parts)))
    return mapped(copies, lambda _text, _key: next(replaced), outgoing=True)


def restored(messages: Iterable[Any], restore: Callable[[str], str]) -> list[Message]:
    def change(text: str, key: str) -> str:
        return edited(text, (), lambda scalar, _spans: restore(scalar), bare=key == _RESULT)

    return mapped(messages, change, outgoing=False)


def _as_read(text: str, key: str) -> tuple[str, str]:
    if key == _PARAMETER:
        # With digits, it may be an IBAN or an access token.
        return text if any(map(str.isdigit, text)) else "", ""
    return text, "name" if key == _SPEAKER else key


def _name_words(text: str, span: Span) -> list[str]:
    words = _WORD.findall(text[span.start : span.end].lower()) if span.label == "PERSON" else []
    return [word for word in words if len(word) > 2 and word not in listed("names", "ordinary_words")]


def mapped(messages: Iterable[Any], change: Change, *, outgoing: bool) -> list[Message]:
    """Copies of the messages with `change` applied, always in the same order."""
    if isinstance(messages, str | Mapping) or not isinstance(messages, Iterable) or hasattr(messages, "model_dump"):
        raise InputError("messages must be a list, even if there is only one")
    copies = []
    for number, message in enumerate(messages, 1):
        try:
            if not isinstance(message := _plain(message), Mapping):
                raise InputError(f"must be a dict, not {type(message).__name__}")
            copies.append(_Walk(change, outgoing).message(message, 0))
        except InputError as error:
            raise InputError(f"message {number}: {error}") from None
    return copies


class _Walk:
    def __init__(self, change: Change, outgoing: bool) -> None:
        self._change, self._outgoing = change, outgoing

    def message(self, node: Any, depth: int, above: str = "") -> Any:
        node = _plain(node, depth)
        if isinstance(node, list | tuple):
            return [self.message(each, depth + 1, above) for each in node]
        if not isinstance(node, Mapping):
            return self._change(node, "") if isinstance(node, str) else node
        if isinstance(kind := node.get("type"), str) and kind in _MEDIA:
            if self._outgoing:
                raise InputError(f"a part of type {kind!r} cannot be masked. Take it out, and add it again afterwards.")
            return node
        return {key: self._field(node, key, depth + 1, above) for key in node}

    def _field(self, node: Mapping[str, Any], key: str, depth: int, above: str) -> Any:
        value = node[key]
        if key == "name" and isinstance(value, str):
            if "role" in node:
                return value if node["role"] in _TOOLS else self._speaker(value)
            return value if _names_a_tool(node, above) else self._change(value, key)
        if key == "arguments" and isinstance(value, str):
            return self._arguments(value, depth)
        if key in ("content", "output") and _is_result(node):
            return self._result(value, depth)
        is_part = isinstance(value, list | tuple) or (isinstance(value, Mapping) and value.get("type") == "text")
        if key in ("arguments", "input", "metadata") or (key in ("content", "output") and not is_part):
            return self._data(value, "", depth)
        is_sealed = key in _SEALED or (key == "data" and node.get("type") == "redacted_thinking")
        if isinstance(value, str) and (key in _PROTOCOL or is_sealed):
            return value
        return self.message(value, depth, str(key))

    def _result(self, node: Any, depth: int) -> Any:
        """A tool gives text, parts or records of its own. In a record, `name`, `id` and numbers are data."""
        node = _plain(node, depth)
        if isinstance(node, str):
            return self._change(node, _RESULT)
        if isinstance(node, list | tuple):
            return [self._part_or_record(each, depth + 1) for each in node]
        is_text = isinstance(node, Mapping) and node.get("type") == "text" and "text" in node
        return self.message(node, depth) if is_text else self._data(node, "", depth)

    def _part_or_record(self, node: Any, depth: int) -> Any:
        node = _plain(node, depth)
        kind = str(node.get("type")) if isinstance(node, Mapping) else ""
        is_part = (kind in _TEXT_PARTS and "text" in node) or kind in _MEDIA or kind.endswith(_RESULT_PARTS)
        return self.message(node, depth) if is_part else self._data(node, "", depth)

    def _speaker(self, name: str) -> str:
        """Such a name may hold only certain characters."""
        text = name
        if not self._outgoing and (bare := _BARE_TOKEN.fullmatch(name)):
            label, number, spelling, payload = bare.groups("")
            text = f"[{label}:{payload}]" if payload else f"[{label}_{number}{spelling and '.'}{spelling}]"
        if (changed := self._change(text, _SPEAKER)) == text:
            return name
        return (_NOT_IN_A_NAME.sub("_", changed).strip("_") or "_") if self._outgoing else changed

    def _arguments(self, source: str, depth: int) -> str:
        try:
            data = json.loads(source)
        except (ValueError, RecursionError):
            return self._change(source, "")
        changed = self._data(data, "", depth)
        # A repeated key would hide its first value from the walk, so the source is never passed on unread.
        return source if changed == data and not self._outgoing else json.dumps(changed, ensure_ascii=False)

    def _data(self, node: Any, key: str, depth: int) -> Any:
        node = _plain(node, depth)
        if isinstance(node, list | tuple):
            return [self._data(each, key, depth + 1) for each in node]
        if isinstance(node, Mapping):
            taken: dict[str, int] = {}
            return {self._key(name, taken): self._data(each, str(name), depth + 1) for name, each in node.items()}
        if node is None or isinstance(node, bool):
            return node
        changed = self._change(str(node), key)
        if changed == str(node):
            return node
        is_whole_number = isinstance(node, int) and re.fullmatch(r"[1-9][0-9]{0,30}", changed)
        return int(changed) if is_whole_number else changed

    def _key(self, name: Any, taken: dict[str, int]) -> Any:
        """A key that is no parameter's name, such as an e-mail address or a number, is data."""
        if isinstance(name, int):
            new = self._data(name, "", 0)
            return new if isinstance(new, int) else distinct(new, taken)
        if not isinstance(name, str):
            return name
        return distinct(self._change(name, _PARAMETER if looks_like_parameter(name) else ""), taken)


def _names_a_tool(node: Mapping[str, Any], above: str) -> bool:
    return "type" in node or "arguments" in node or "input" in node or "function" in above or "tool" in above


def _is_result(node: Mapping[str, Any]) -> bool:
    return node.get("role") in _TOOLS or str(node.get("type")).endswith(("tool_result", "_call_output"))


def _plain(node: Any, depth: int = 0) -> Any:
    if depth > _DEEPEST:
        raise InputError(f"is nested more than {_DEEPEST} deep")
    node = node.model_dump(exclude_none=True) if hasattr(node, "model_dump") else node
    if not (node is None or isinstance(node, str | int | float | list | tuple | Mapping)):
        raise InputError(f"holds a {type(node).__name__}, which is not JSON")
    return node


def detect_together(texts: Sequence[tuple[str, str]], detect: Callable[[str], list[Span]]) -> list[list[Span]]:
    """The spans of each text and key. They are read as one, so that a name found in one is found in all."""
    pieces, starts, length = [], [], 0
    for text, key in texts:
        cue = f"{key}: " if key.isidentifier() else ""
        starts.append(length + len(cue))
        pieces.append(f"{cue}{text}\n\n")
        length += len(pieces[-1])
    spans: list[list[Span]] = [[] for _ in texts]
    for span in detect("".join(pieces)):
        for place in range(max(bisect_right(starts, span.start) - 1, 0), bisect_right(starts, span.end)):
            start, end = max(span.start - starts[place], 0), min(span.end - starts[place], len(texts[place][0]))
            if start < end:
                spans[place].append(replace(span, start=start, end=end))
    return spans
