"""/anonymize and /deanonymize."""

import math
import re
from collections.abc import Mapping, Sequence
from operator import attrgetter

from inkveil.serve.engines import Engines
from inkveil.serve.presidio.conflicts import Item, resolved
from inkveil.serve.presidio.fields import Fields
from inkveil.serve.presidio.operators import ANONYMIZERS, DEANONYMIZERS, Operator
from inkveil.serve.refusals import Refusal
from inkveil.serve.work.wire import as_json

_LIKE_AN_OPERATOR = re.compile(r"[a-z_]{1,24}")
# Overlapping spans and long replacements can make the work far larger than the request.
_MOST_GROWTH = 16
_NO_SCORE = -math.inf


def anonymize(engines: Engines, body: bytes) -> bytes:
    request = _request(body)
    chosen = _chosen(request, "anonymizers")
    if any(parameters.content["type"] == "custom" for parameters in chosen.values()):
        raise Refusal(400, "Custom type anonymizer is not supported")
    if request.content.get("analyzer_results") is None:
        request.refuse("request must contain analyzer results")
    text = request.get("text", str, "")
    items = [_item(each, text, each.required("score", float)) for each in request.objects("analyzer_results")]
    chosen.setdefault("DEFAULT", Fields({"type": "replace"}, 422, "DEFAULT"))
    return _operated(engines, text, resolved(text, items), chosen, ANONYMIZERS)


def deanonymize(engines: Engines, body: bytes) -> bytes:
    request = _request(body)
    text = request.get("text", str, "")
    items = [_item(each, text, each.get("score", float, _NO_SCORE)) for each in request.objects("anonymizer_results")]
    return _operated(engines, text, items, _chosen(request, "deanonymizers"), DEANONYMIZERS)


def _request(body: bytes) -> Fields:
    if not (request := Fields.parse(body, 422)).content:
        raise Refusal(400, "Invalid request json")
    return request


def _chosen(request: Fields, key: str) -> dict[str, Fields]:
    chosen = {entity: Fields(each, 422, f"each of {key}") for entity, each in request.get(key, dict, {}).items()}
    if not all(parameters.get("type", str, "") for parameters in chosen.values()):
        request.refuse(f"each of {key} must contain type")
    return chosen


def _item(fields: Fields, text: str, score: float) -> Item:
    item = Item(fields.required("start", int), fields.required("end", int), fields.get("entity_type", str, ""), score)
    if not item.entity:
        fields.refuse("result must contain entity_type")
    if not 0 <= item.start <= item.end <= len(text):
        fields.refuse("a result's start and end must be in order, and within the text")
    return item


def _operated(
    engines: Engines, text: str, items: Sequence[Item], chosen: Mapping[str, Fields], operators: Mapping[str, Operator]
) -> bytes:
    """Written from the end. Where two spans overlap, both are written whole."""
    pieces: list[str] = []
    written = []
    reached, behind = len(text), 0
    room = _MOST_GROWTH * engines.settings.limits.body_bytes
    for start, end, entity, score, _ in sorted(items, key=attrgetter("start"), reverse=True):
        if not (parameters := chosen.get(entity) or chosen.get("DEFAULT")):
            raise Refusal(500, "Internal server error")
        if (name := parameters.content["type"]) not in operators:
            raise Refusal(422, f"Invalid operator class '{name if _LIKE_AN_OPERATOR.fullmatch(name) else '...'}'.")
        new = operators[name](text[start:end], entity, parameters)
        if (room := room - len(new) - (end - start)) < 0:
            raise Refusal(413, "the result would be too large")
        pieces += (after := text[end:reached], new)
        reached, behind = start, behind + len(after) + len(new)
        rest = {"entity_type": entity, "text": new, "operator": name, "score": None if score == _NO_SCORE else score}
        written.append((behind, behind - len(new), rest))
    output = text[:reached] + "".join(reversed(pieces))
    listed = [{"start": len(output) - first, "end": len(output) - last, **rest} for first, last, rest in written]
    return as_json({"text": output, "items": listed})
