"""Spans: exact, partial and contained matches, and overlap by intersection over union."""

from collections.abc import Iterator
from typing import Final

from inkveil.evaluate.answers import Gold, Output
from inkveil.evaluate.counts import Counts, Formula, ratio, scores

_Span = tuple[int, int, str]

MATCHES: Final = ("exact", "boundary", "iou", "contained", "partial")
AMOUNTS: Final = {"spans.gold": "gold_spans", "spans.predicted": "predicted_spans"}


def figures(beta: float) -> dict[str, Formula]:
    formulas = {"spans.mean_iou": ratio("best_iou", "gold_spans")}
    for match in MATCHES:
        precision, recall = ratio(f"{match}_right", "predicted_spans"), ratio(f"{match}_found", "gold_spans")
        formulas |= scores(f"spans.{match}", precision, recall, beta)
    return formulas


def count(gold: Gold, output: Output, least_iou: float, counts: Counts) -> None:
    # Annotators who agree, and recognisers that do, give one span.
    truth = sorted({(mention.start, mention.end, mention.type) for mention in gold.wanted})
    guess = sorted({(mark.start, mark.end, mark.type) for mark in output.marks if mark.listed})
    pairs = [(_iou(actual, predicted), actual, predicted) for actual, predicted in _overlapping(truth, guess)]
    pairs.sort(key=lambda pair: (-pair[0], pair[1][2] != pair[2][2]))

    matched = _one_to_one(pairs)
    matches = {
        "exact": [pair for pair in pairs if pair[1] == pair[2]],
        "boundary": [pair for pair in matched if pair[0] == 1],
        "iou": [pair for pair in matched if pair[0] >= least_iou],
        "contained": [pair for pair in pairs if pair[2][0] <= pair[1][0] and pair[1][1] <= pair[2][1]],
        "partial": pairs,
    }
    measured = {"gold_spans": set(truth), "predicted_spans": set(guess)}
    for match, found in matches.items():
        measured[f"{match}_found"] = {pair[1] for pair in found}
        measured[f"{match}_right"] = {pair[2] for pair in found}
    for measure, spans in measured.items():
        for span in spans:
            counts[span[2], measure] += 1
    for actual, best in {actual: overlap for overlap, actual, _ in reversed(pairs)}.items():
        counts[actual[2], "best_iou"] += best


def _iou(one: _Span, other: _Span) -> float:
    return (min(one[1], other[1]) - max(one[0], other[0])) / (max(one[1], other[1]) - min(one[0], other[0]))


def _overlapping(truth: list[_Span], guess: list[_Span]) -> Iterator[tuple[_Span, _Span]]:
    reaching: list[_Span] = []
    upcoming = 0
    for actual in truth:
        while upcoming < len(guess) and guess[upcoming][0] < actual[1]:
            reaching.append(guess[upcoming])
            upcoming += 1
        # Scan only those that start in time: a long span may have drawn in many that lie further on.
        kept, scanned = [], 0
        for predicted in reaching:
            if predicted[0] >= actual[1]:
                break
            scanned += 1
            if predicted[1] > actual[0]:
                kept.append(predicted)
                yield actual, predicted
        reaching[:scanned] = kept


def _one_to_one(pairs: list[tuple[float, _Span, _Span]]) -> list[tuple[float, _Span, _Span]]:
    """Pair each span at most once, the best overlaps first."""
    matched, used_truth, used_guess = [], set(), set()
    for pair in pairs:
        if pair[1] not in used_truth and pair[2] not in used_guess:
            matched.append(pair)
            used_truth.add(pair[1])
            used_guess.add(pair[2])
    return matched
