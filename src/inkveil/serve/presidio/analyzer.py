"""/analyze."""

from collections.abc import Callable, Iterator, Sequence
from typing import Final

from inkveil.languages import LANGUAGES
from inkveil.serve.engines import Engines
from inkveil.serve.presidio.entities import UNSUPPORTED, Naming, supported
from inkveil.serve.presidio.fields import Fields
from inkveil.serve.presidio.hits import Hit, disjoint
from inkveil.serve.presidio.patterns import USUAL_FLAGS, Budget, Expression
from inkveil.serve.presidio.recognizers import Recognizer
from inkveil.serve.refusals import Refusal, check_batch
from inkveil.serve.work.wire import as_json
from inkveil.span import Span

_RULES, _MODEL = RECOGNIZERS = ("InkveilRuleRecognizer", "InkveilModelRecognizer")
# What Presidio gives every hit of its model, and so what its users' thresholds are set to let through.
_LEAST_MODEL_SCORE: Final = 0.85
_NOT_SERVED = "No matching recognizers were found to serve the request."


def analyze(engines: Engines, body: bytes) -> bytes:
    request = Fields.parse(body, 400)
    given = request.content.get("text")
    if not given:
        raise Refusal(500, "No text provided")
    texts = request.strings("text") if isinstance(given, list) else [request.required("text", str)]
    check_batch(len(texts), engines.settings.limits.batch_texts)
    language = request.get("language", str, "")
    check_language(language)
    threshold, explained = request.get("score_threshold", float, 0), request.get("return_decision_process", bool, False)
    budget = Budget()
    is_allowed = _allow_list(request, budget)

    results = []
    for text, hits in zip(texts, _hits(engines, request, texts, language, budget), strict=True):
        reported = (hit for hit in hits if hit.score >= threshold and not is_allowed(text[hit.start : hit.end]))
        results.append([hit.content(explained=explained) for hit in disjoint(reported)])
    return as_json(results if isinstance(given, list) else results[0])


def check_language(language: str) -> None:
    if language not in LANGUAGES:
        raise Refusal(500, _NOT_SERVED if language else "No language provided")


def _hits(engines: Engines, request: Fields, texts: Sequence[str], language: str, budget: Budget) -> list[list[Hit]]:
    names = request.strings("entities")
    given = [Recognizer(fields, number) for number, fields in enumerate(request.objects("ad_hoc_recognizers"), 1)]
    ad_hoc = [each for each in given if each.language == language and (not names or each.entity in names)]
    labels = engines.anonymizer().policy.labels
    naming = Naming(_ours(names, ad_hoc, supported(labels)) if names else None, labels, language)

    hits: list[list[Hit]] = [[] for _ in texts]
    context = [word.lower() for word in request.strings("context")]
    for recognizer in ad_hoc:
        for index, hit in recognizer.hits(texts, context, budget):
            hits[index].append(hit)
    for text, own in zip(texts, hits, strict=True):
        own += (_hit(span, name) for span in _spans(engines, naming, text) if (name := naming.name_of(span)))
    return hits


def _ours(names: Sequence[str], ad_hoc: Sequence[Recognizer], known: Sequence[str]) -> list[str]:
    """Those of `names` that we detect ourselves. All others need an ad-hoc recogniser."""
    served = {*known, *(recognizer.entity for recognizer in ad_hoc)}
    for index, name in enumerate(names):
        if name not in served:
            which = name if name in UNSUPPORTED else f"entities[{index}]"
            raise Refusal(500, f"{_NOT_SERVED} {which} is not in /supportedentities, and has no ad-hoc recognizer.")
    return [name for name in names if name in known]


def _spans(engines: Engines, naming: Naming, text: str) -> Iterator[Span]:
    for labels, tier in ((naming.labels, engines.settings.tier), (naming.rule_labels, "rules")):
        if labels:
            yield from engines.narrowed(labels, tier).detect(text)


def _hit(span: Span, name: str) -> Hit:
    by_rule, score = span.source in ("rule", "policy"), round(span.score, 4)
    explanation = {
        "recognizer": _RULES if by_rule else _MODEL,
        "pattern_name": span.subtype,
        "original_score": score,
        "textual_explanation": span.reason,
        "validation_result": span.validated or None,
    }
    return Hit(span.start, span.end, name, score if by_rule else max(score, _LEAST_MODEL_SCORE), 0, explanation)


def _allow_list(request: Fields, budget: Budget) -> Callable[[str], bool]:
    # An empty expression would match everything, and so switch masking off.
    entries = [entry for entry in request.strings("allow_list") if entry]
    match = request.get("allow_list_match", str, "exact")
    if entries and match == "regex":
        return Expression(
            "|".join(entries), request.get("regex_flags", int, USUAL_FLAGS), "allow_list", budget
        ).occurs_in
    if entries and match != "exact":
        raise Refusal(500, "allow_list_match must be 'exact' or 'regex'")
    return frozenset(entries).__contains__
