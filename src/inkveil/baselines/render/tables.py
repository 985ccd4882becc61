"""What a comparison says, as plain strings."""

from typing import Any

from inkveil.baselines.outcome import DONE
from inkveil.baselines.scoring import ANY_TYPE, MEASURES
from inkveil.evaluate.render.tables import Content, Table, percent

UNSUPPORTED = "unsupported"
_NONE = "–"


def heading(content: Content) -> str:
    count = len(content["systems"])
    return f"{count} system{'' if count == 1 else 's'} on {content['data']}, {content['test']['documents']:,} documents"


def finished(content: Content) -> list[Content]:
    return [system for system in content["systems"] if system["status"] == DONE]


def overview(content: Content) -> Table:
    columns = ["System", f"{ANY_TYPE} F2", "Covered", "Excess", "Training", "Chars/s", "Size"]
    rows = []
    for system in content["systems"]:
        if system["status"] != DONE:
            rows.append([system["name"], system["status"], *[_NONE] * (len(columns) - 2)])
            continue
        seconds, speed, size = system["training_seconds"], system["characters_per_second"], system["size"]
        rows.append(
            [
                system["name"],
                percent(system["types"][ANY_TYPE]["f2"]["value"], 1),
                percent(system["covered"]["value"], 1),
                percent(system["excess"]["value"]),
                _NONE if seconds is None else f"{seconds:,.{0 if seconds >= 10 else 1}f} s",
                _NONE if speed is None else f"{float(f'{speed:.2g}'):,.0f}",
                _NONE if size is None else f"{size / 1e6:,.{0 if size >= 1e7 else 2}f} MB",
            ]
        )
    return Table("Overview", columns, rows)


def scores(content: Content, name: str, *, intervals: bool) -> Table:
    rows = []
    for system in finished(content):
        figures = system["types"][name]
        if figures is None:
            cells = [UNSUPPORTED] * len(MEASURES)
        else:
            cells = [
                with_interval(figures[one]) if intervals else percent(figures[one]["value"], 1) for one in MEASURES
            ]
        rows.append([system["name"], *cells])
    title = f"{name}: any type against none" if name == ANY_TYPE else name
    return Table(title, ["System", *map(str.capitalize, MEASURES)], rows)


def with_interval(figure: dict[str, Any]) -> str:
    interval = figure["interval"]
    return percent(figure["value"], 1) + (f" ({100 * interval[0]:.1f}–{100 * interval[1]:.1f})" if interval else "")


def difference(figure: dict[str, Any] | None) -> str:
    if figure is None:
        return _NONE
    interval = figure["interval"]
    return f"{100 * figure['value']:+.1f}" + (
        f" ({100 * interval[0]:+.1f} to {100 * interval[1]:+.1f})" if interval else ""
    )


def differences(content: Content) -> Table:
    shown = ("recall", "f2")
    rows = [
        [system["name"], *(difference(system["differences"][ANY_TYPE][measure]) for measure in shown)]
        for system in finished(content)
        if "differences" in system
    ]
    columns = ["System", *(f"{ANY_TYPE} {measure.replace('f2', 'F2')}" for measure in shown)]
    paired = ", with paired 95% intervals" if content["settings"]["resamples"] else ""
    return Table(f"Points above or below {content['against']}{paired}", columns, rows)


def problems(content: Content) -> list[str]:
    return [f"{one['name']}: {one['status']}: {one['reason']}" for one in content["systems"] if one["status"] != DONE]


def notes(content: Content) -> list[str]:
    training = content["training"]
    found = ["Precision, recall and F count words. Training time and speed are in CPU seconds."]
    if any(system["training_seconds"] is not None for system in content["systems"]):
        found.append(
            f"Training and validation had {training['documents']:,} documents with {training['spans']:,} spans."
        )
        if repeated := training["repeated_in_test"]:
            found.append(f"Left out of training, since the test set has the same text: {repeated:,} documents.")
    for system in finished(content):
        if lacking := [name for name, figures in system["types"].items() if figures is None]:
            found.append(
                f"{system['name']} has no label for {', '.join(lacking)}; what it leaves counts against its PII."
            )
    if cached := [system["name"] for system in content["systems"] if system["cached"]]:
        found.append(f"From the cache: {'; '.join(cached)}.")
    return found
