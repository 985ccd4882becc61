"""A comparison's plots, as inline SVG."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from inkveil.baselines.render.tables import UNSUPPORTED, finished
from inkveil.baselines.scoring import ANY_TYPE
from inkveil.evaluate.render.charts import Axis
from inkveil.evaluate.render.markup import Markup, tag
from inkveil.evaluate.render.tables import Content, percent

_WIDTH, _HEIGHT = 560, 340
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 530, 18, 292
_NAMES_END, _ROW, _LONGEST_NAME = 170, 26, 25

Ticks = Sequence[tuple[float, str]]


@dataclass(frozen=True)
class _Scale:
    at: Callable[[float], float]
    ticks: Ticks


def _shares(values: list[float], start: float, end: float) -> _Scale:
    axis = Axis.around(values, start, end)
    return _Scale(axis.at, [(axis.at(tick), f"{100 * tick:.4g}%") for tick in axis.ticks])


def _powers_of_ten(values: list[float], start: float, end: float) -> _Scale:
    low, high = math.floor(math.log10(min(values))), math.floor(math.log10(max(values))) + 1

    def at(value: float) -> float:
        return round(start + (math.log10(value) - low) / (high - low) * (end - start), 1)

    return _Scale(at, [(at(10**power), f"{10**power:,}") for power in range(low, high + 1)])


def _svg(shapes: list[Markup], height: float, label: str) -> Markup:
    return tag("svg", *shapes, viewBox=f"0 0 {_WIDTH} {height}", role="img", aria_label=label)


def _columns(ticks: Ticks, top: float, bottom: float) -> list[Markup]:
    lines = [tag("line", x1=x, x2=x, y1=top, y2=bottom, class_="grid") for x, _ in ticks]
    return lines + [tag("text", text, x=x, y=bottom + 18, text_anchor="middle") for x, text in ticks]


def precision_and_recall(content: Content, name: str) -> Markup:
    """A row for each system, with both figures and their intervals."""
    systems = finished(content)
    bottom, x = _ROW * len(systems), _shares([0, 1], _NAMES_END + 12, _RIGHT)
    shapes = _columns(x.ticks, 0, bottom)
    for row, system in enumerate(systems):
        middle, figures = _ROW * (row + 0.5), system["types"][name]
        shown = system["name"] if len(system["name"]) <= _LONGEST_NAME else f"{system['name'][: _LONGEST_NAME - 1]}…"
        shapes.append(tag("text", tag("title", system["name"]), shown, x=_NAMES_END, y=middle + 4, text_anchor="end"))
        if figures is None:
            shapes.append(tag("text", UNSUPPORTED, x=x.at(0) + 6, y=middle + 4, font_style="italic"))
            continue
        for series, measure in enumerate(("recall", "precision")):
            if (value := figures[measure]["value"]) is not None:
                y, (low, high) = middle + 8 * series - 4, figures[measure]["interval"] or (value, value)
                dot = tag("circle", tag("title", f"{measure} {percent(value, 1)}"), cx=x.at(value), cy=y, r=3.5)
                shapes.append(tag("g", tag("path", d=f"M{x.at(low)} {y}H{x.at(high)}"), dot, class_=f"series{series}"))
    keys = [tag("span", tag("i", class_=f"series{n}"), key) for n, key in enumerate(("Recall", "Precision"))]
    return tag("figure", _svg(shapes, bottom + 24, f"Precision and recall for {name}"), tag("figcaption", *keys))


def covered_against_excess(content: Content) -> Markup | None:
    points = {one["name"]: (one["excess"]["value"], one["covered"]["value"]) for one in finished(content)}
    return _scatter(points, _shares, "Excess", "Covered")


def quality_against_speed(content: Content) -> Markup | None:
    points = {
        one["name"]: (one["characters_per_second"], one["types"][ANY_TYPE]["f2"]["value"]) for one in finished(content)
    }
    return _scatter(points, _powers_of_ten, "Characters a CPU second", f"{ANY_TYPE} F2")


def _scatter(
    points: dict[str, tuple[float | None, float | None]],
    scale: Callable[[list[float], float, float], _Scale],
    across: str,
    up: str,
) -> Markup | None:
    """Dots carry numbers, since names would collide."""
    known = {n: (name, a, b) for n, (name, (a, b)) in enumerate(points.items(), 1) if a is not None and b is not None}
    if not known:
        return None
    x = scale([a for _, a, _ in known.values()], _LEFT, _RIGHT)
    y = _shares([b for _, _, b in known.values()], _BOTTOM, _TOP)
    shapes = _columns(x.ticks, _TOP, _BOTTOM)
    for height, text in y.ticks:
        shapes.append(tag("line", x1=_LEFT, x2=_RIGHT, y1=height, y2=height, class_="grid"))
        shapes.append(tag("text", text, x=_LEFT - 12, y=height + 4, text_anchor="end"))
    shapes.append(tag("text", across, x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 8, text_anchor="middle"))
    shapes.append(tag("text", up, transform=f"translate(11 {(_TOP + _BOTTOM) / 2}) rotate(-90)", text_anchor="middle"))
    for number, (name, a, b) in known.items():
        label = tag("text", str(number), x=x.at(a), y=y.at(b) + 4, text_anchor="middle")
        shapes.append(
            tag("g", tag("title", name), tag("circle", cx=x.at(a), cy=y.at(b), r=9), label, class_="numbered")
        )
    keys = [tag("span", tag("b", str(number)), f" {name}") for number, (name, _, _) in known.items()]
    return tag("figure", _svg(shapes, _HEIGHT, f"{up} against {across.lower()}"), tag("figcaption", *keys))
