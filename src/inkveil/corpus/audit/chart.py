"""The curve of each filter over its thresholds, as inline SVG."""

import math
from collections.abc import Callable

from inkveil.corpus.audit.rows import HARMFUL
from inkveil.corpus.audit.tables import innocent_title
from inkveil.corpus.audit.tally import FIGURES
from inkveil.evaluate.render.markup import Markup, tag
from inkveil.evaluate.render.tables import Content, percent

_WIDTH, _HEIGHT = 560, 360
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 540, 14, 312
_COLOURS = 6
_REMOVED_TICKS = (0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1)
_EVEN_TICKS = (0, 0.25, 0.5, 0.75, 1)


def _across(share: float) -> float:
    # A square-root scale opens up the small shares, where the choice is made, and still has a place for zero.
    return round(_LEFT + math.sqrt(share) * (_RIGHT - _LEFT), 1)


def _up(share: float) -> float:
    return round(_BOTTOM - share * (_BOTTOM - _TOP), 1)


def curves(content: Content) -> Markup:
    """Harmful text kept against harmless text removed. With no harmful rows, the threshold takes that axis."""
    innocent = content["false_alarms_among"]
    if not content["documents"][innocent]:
        return tag("p", "A curve needs harmless or unlabelled rows, and this data has none.")
    labelled = bool(content["documents"][HARMFUL])
    shapes = _frame(innocent_title(content), labelled)
    budget = _across(content["settings"]["budget"])
    shapes.append(tag("line", x1=budget, x2=budget, y1=_TOP, y2=_BOTTOM, class_="budget"))
    keys = []
    for number, each in enumerate(content["filters"]):
        series = f"series{number % _COLOURS}"
        draw = _trade_off if labelled else _over_thresholds
        shapes.append(tag("g", *draw(each, each[FIGURES[innocent]]), class_=series))
        keys.append(tag("span", tag("i", class_=series), each["name"]))
    caption = "Dots are the filters as they are set, with 95% intervals. The dashed line is the budget. " + (
        "Down and to the left is better." if labelled else "A filter that counts has no curve here, only a bar."
    )
    chart = tag("svg", *shapes, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label="Filters over thresholds")
    return tag("figure", chart, tag("figcaption", *keys, tag("p", caption)))


def _frame(removed: str, labelled: bool) -> list[Markup]:
    shapes = []
    for tick in _REMOVED_TICKS:
        shapes.append(tag("line", x1=_across(tick), x2=_across(tick), y1=_TOP, y2=_BOTTOM, class_="grid"))
        shapes.append(tag("text", f"{tick:.0%}", x=_across(tick), y=_BOTTOM + 18, text_anchor="middle"))
    for tick in _EVEN_TICKS:
        label = f"{tick:.0%}" if labelled else f"{tick:g}"
        shapes.append(tag("line", x1=_LEFT, x2=_RIGHT, y1=_up(tick), y2=_up(tick), class_="grid"))
        shapes.append(tag("text", label, x=_LEFT - 8, y=_up(tick) + 4, text_anchor="end"))
    turn = f"translate(11 {(_TOP + _BOTTOM) / 2}) rotate(-90)"
    return [
        *shapes,
        tag("text", f"{removed} (square-root scale)", x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 8, text_anchor="middle"),
        tag("text", "Harmful kept" if labelled else "Threshold", transform=turn, text_anchor="middle"),
    ]


def _trade_off(each: Content, removed: Content) -> list[Markup]:
    kept = each[FIGURES[HARMFUL]]
    low, high = map(_up, kept["interval"])
    return [
        *([] if each["kind"] == "word_list" else [_line(each, lambda point: point["harmful_kept"])]),
        tag("path", d=f"M{_across(removed['share'])} {low}V{high}"),
        *_dot(each, removed, kept["share"]),
    ]


def _over_thresholds(each: Content, removed: Content) -> list[Markup]:
    if not each["counts"]:
        return [_line(each, lambda point: point["threshold"]), *_dot(each, removed, each["threshold"])]
    return [tag("path", d=f"M{_across(removed['share'])} {_TOP}V{_BOTTOM}"), *_dot(each, removed, 0)]


def _line(each: Content, height: Callable[[Content], float]) -> Markup:
    points = (f"{_across(point['removed'])},{_up(height(point))}" for point in each["curve"])
    return tag("polyline", points=" ".join(points))


def _dot(each: Content, removed: Content, height: float) -> list[Markup]:
    left, right = map(_across, removed["interval"])
    tip = tag("title", f"{each['name']} at {each['threshold']:g}: {percent(removed['share'])} removed")
    return [
        tag("path", d=f"M{left} {_up(height)}H{right}"),
        tag("circle", tip, cx=_across(removed["share"]), cy=_up(height), r=5),
    ]
