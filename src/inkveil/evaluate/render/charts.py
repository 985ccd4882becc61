"""The chart of covered against excess, as inline SVG."""

import math
from dataclasses import dataclass

from inkveil.evaluate.render.markup import Markup, tag
from inkveil.evaluate.render.tables import Content, percent

_WIDTH, _HEIGHT = 560, 340
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 540, 14, 292
_LABEL_ROOM = (30, 16)
_CAPTION = "Up and to the left is better. Bars are 95% intervals; small dots are swept thresholds."


@dataclass(frozen=True, slots=True)
class Axis:
    ticks: list[float]
    start: float
    end: float

    @classmethod
    def around(cls, values: list[float], start: float, end: float) -> "Axis":
        low, high = max(0.0, min(values) - 0.001), min(1.0, max(values) + 0.001)
        scale = 10.0 ** math.floor(math.log10((high - low) / 5))
        step = next(scale * factor for factor in (1, 2, 5, 10) if (high - low) / (scale * factor) <= 6)
        return cls([n * step for n in range(math.floor(low / step), math.ceil(high / step - 1e-9) + 1)], start, end)

    def at(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


def covered_against_excess(systems: list[Content]) -> Markup | None:
    """One dot a system with its 95% intervals, and a line through its sweep."""
    if None in (systems[0]["characters"]["covered"], systems[0]["characters"]["excess"]):
        return None

    def values(name: str) -> list[float]:
        return [
            value
            for system in systems
            for value in (
                *_interval(system, name),
                *(point[name] for point in [system["characters"], *system["sweep"]]),
            )
        ]

    x, y = Axis.around([0, *values("excess")], _LEFT, _RIGHT), Axis.around([1, *values("covered")], _BOTTOM, _TOP)
    shapes = _frame(x, y)
    for number, system in enumerate(systems):
        shapes.append(
            tag("g", *_sweep(system, x, y, labels=number == 0), *_dot(system, x, y), class_=f"series{number}")
        )
    chart = tag("svg", *shapes, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label="Covered against excess")
    keys = [tag("span", tag("i", class_=f"series{n}"), system["system"]["name"]) for n, system in enumerate(systems)]
    return tag("figure", chart, tag("figcaption", *keys, tag("p", _CAPTION)))


def _interval(system: Content, name: str) -> list[float]:
    interval: list[float] = system["intervals"].get(f"characters.{name}", [system["characters"][name]] * 2)
    return interval


def _frame(x: Axis, y: Axis) -> list[Markup]:
    shapes = []
    for tick in x.ticks:
        shapes.append(tag("line", x1=x.at(tick), x2=x.at(tick), y1=_TOP, y2=_BOTTOM, class_="grid"))
        shapes.append(tag("text", f"{100 * tick:.4g}%", x=x.at(tick), y=_BOTTOM + 18, text_anchor="middle"))
    for tick in y.ticks:
        shapes.append(tag("line", x1=_LEFT, x2=_RIGHT, y1=y.at(tick), y2=y.at(tick), class_="grid"))
        shapes.append(tag("text", f"{100 * tick:.4g}%", x=_LEFT - 8, y=y.at(tick) + 4, text_anchor="end"))
    shapes.append(tag("text", "Excess", x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 8, text_anchor="middle"))
    turn = f"translate(11 {(_TOP + _BOTTOM) / 2}) rotate(-90)"
    return [*shapes, tag("text", "Covered", transform=turn, text_anchor="middle")]


def _tip(name: str, point: Content) -> Markup:
    return tag("title", f"{name}: {percent(point['covered'])} covered, {percent(point['excess'])} excess")


def _dot(system: Content, x: Axis, y: Axis) -> list[Markup]:
    across, up = x.at(system["characters"]["excess"]), y.at(system["characters"]["covered"])
    (left, right), (low, high) = map(x.at, _interval(system, "excess")), map(y.at, _interval(system, "covered"))
    return [
        tag("path", d=f"M{left} {up}H{right}M{across} {low}V{high}"),
        tag("circle", _tip(system["system"]["name"], system["characters"]), cx=across, cy=up, r=6),
    ]


def _sweep(system: Content, x: Axis, y: Axis, *, labels: bool) -> list[Markup]:
    places = [(x.at(point["excess"]), y.at(point["covered"])) for point in system["sweep"]]
    shapes = [tag("polyline", points=" ".join(f"{across},{up}" for across, up in places))]
    labelled = (-math.inf, -math.inf)
    for point, (across, up) in zip(system["sweep"], places, strict=True):
        shapes.append(tag("circle", _tip(f"threshold {point['threshold']:g}", point), cx=across, cy=up, r=3))
        if labels and (abs(across - labelled[0]) > _LABEL_ROOM[0] or abs(up - labelled[1]) > _LABEL_ROOM[1]):
            shapes.append(tag("text", f"{point['threshold']:g}", x=across + 6, y=up + 14))
            labelled = across, up
    return shapes
