"""A report as one web page that loads nothing and runs no script."""

from importlib.resources import files
from typing import Any

from inkveil.evaluate.render import tables
from inkveil.evaluate.render.charts import covered_against_excess
from inkveil.evaluate.render.markup import Markup, join, tag
from inkveil.evaluate.render.tables import Content, Table, between, percent
from inkveil.evaluate.report import flat_figures

HEAD = Markup(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
)
_CARDS = {
    "characters.covered": ("Covered", "of personal letters and digits are masked"),
    "characters.excess": ("Excess", "of unannotated characters are masked"),
    "characters.exposed": ("Exposed", "of documents still show something personal"),
    "entities.recall": ("Protected", "of entities have every mention masked"),
}


def page(content: Content) -> str:
    style = Markup(files("inkveil.evaluate.render").joinpath("report.css").read_text(encoding="utf-8"))
    systems = [content, *([content["against"]] if "against" in content else [])]
    chart = covered_against_excess(systems) or tag("p", "This data gives only one of the two figures.")
    body = [
        tag("header", tag("h1", "What leaks"), tag("p", tables.heading(content)), _values_notice(content)),
        tag("div", *(_card(content, path) for path in _CARDS), class_="cards"),
        tag("div", section("Covered against excess", chart), _exposed(content), class_="pair"),
        table_section(tables.comparison(content)) if "comparison" in content else "",
        _mistakes("Misses", "Highlighted text was left visible.", content["misses"], "miss"),
        _mistakes(
            "False alarms", "Highlighted text was masked, but nobody labelled it.", content["false_alarms"], "alarm"
        ),
        tag(
            "div",
            table_section(tables.totals(flat_figures(content), content["intervals"])),
            tag("div", table_section(tables.matches(content)), table_section(tables.most_exposed(content))),
            class_="pair",
        ),
        table_section(tables.sweep(content)),
        confusion_section(content),
        *(table_section(tables.breakdown(content, key, wide=True)) for key in tables.TITLES),
        section("Notes", tag("ul", *(tag("li", note) for note in [*tables.notes(content), _settings(content)]))),
    ]
    head = tag("head", HEAD, tag("title", tables.heading(content)), tag("style", style))
    return f"<!doctype html>\n{tag('html', head, tag('body', tag('main', *body)), lang='en')}\n"


def section(title: str, *children: str) -> Markup:
    return tag("section", tag("h2", title), *children)


def _values_notice(content: Content) -> Markup:
    if content["settings"]["show_values"]:
        return tag("p", "This report shows personal data. Guard it as you guard the data set.", class_="warning")
    return tag("p", "Values are shown as shapes: X and x for letters, 9 for digits.")


def _settings(content: Content) -> str:
    chosen = {
        key: value for key, value in content["settings"].items() if value not in (None, [], False) or key == "seed"
    }
    listed = "; ".join(f"{key} {', '.join(v) if isinstance(v, list) else v}" for key, v in chosen.items())
    return f"Measured by inkveil {content['inkveil']} with {listed}."


def _card(content: Content, path: str) -> Markup:
    (name, meaning), interval = _CARDS[path], content["intervals"].get(path)
    spread = tag("small", f"95% interval {between(interval)}") if interval else ""
    return tag("div", tag("h2", name), tag("strong", percent(flat_figures(content)[path])), tag("p", meaning), spread)


def grid(columns: list[str], rows: list[Markup], style: str = "") -> Markup:
    head = tag("thead", tag("tr", *(tag("th", tag("span", column), scope="col") for column in columns)))
    return tag("div", tag("table", head, tag("tbody", *rows), class_=style), class_="scroll")


def table_section(table: Table) -> Markup:
    rows = [
        tag("tr", tag("th", name, scope="row"), *(tag("td", cell) for cell in cells)) for name, *cells in table.rows
    ]
    return section(table.title, grid(table.columns, rows)) if rows else join([])


def _exposed(content: Content) -> Markup:
    groups = [("All documents", content)]
    for key in ("by_source", "by_language", "by_label"):
        if key == "by_label" or len(content[key]) > 1:
            groups += sorted(content[key].items(), key=lambda item: -item[1]["characters"]["exposed_documents"])
    rows = [
        tag(
            "tr",
            tag("th", name, scope="row"),
            tag("td", tag("div", tag("div", style=f"width:{group['characters']['exposed']:.2%}"), class_="bar")),
            tag("td", f"{group['characters']['exposed_documents']:,} of {group['documents']:,}"),
        )
        for name, group in groups
        if group["documents"]
    ]
    return section("Exposed documents", tag("table", *rows, class_="bars"))


def confusion_section(content: Content, title: str = "Token confusion matrix") -> Markup:
    labels, matrix = content["tokens"]["confusion"]["labels"], content["tokens"]["confusion"]["matrix"]
    rows = []
    for actual, (label, row) in enumerate(zip(labels, matrix, strict=True)):
        # Plain words would swamp the last row, so its errors are shaded among themselves.
        total = sum(row[:-1] if actual == len(labels) - 1 else row) or 1
        cells = []
        for predicted, number in enumerate(row):
            kind = "right" if predicted == actual else "miss" if predicted == len(row) - 1 else "alarm"
            shade = f"--share:{0.12 + 0.5 * min(1, number / total):.2f}"
            cells.append(tag("td", f"{number:,}", class_=kind, style=shade) if number else tag("td", "·"))
        rows.append(tag("tr", tag("th", label, scope="row"), *cells))
    about = tag("p", "Rows are gold, columns predicted. Red tokens leaked; amber ones were masked wrongly or mistyped.")
    return section(title, about, grid(["", *labels], rows, "matrix"))


def _mistakes(title: str, about: str, kinds: list[dict[str, Any]], style: str) -> Markup:
    groups = [
        tag(
            "details",
            tag("summary", tag("b", kind["kind"]), f" {kind['count']:,}"),
            tag("ul", *(_example(example, style) for example in kind["examples"]), class_="examples"),
            **({"open": ""} if number < 3 else {}),
        )
        for number, kind in enumerate(kinds)
    ]
    return section(title, tag("p", about if kinds else "None."), *groups)


def _example(example: dict[str, Any], style: str) -> Markup:
    parts = [tag("mark", p["text"], class_=style) if p["wrong"] else tag("u", p["text"]) for p in example["parts"]]
    where = tag("small", f"{example['count']:,}× {example['label']}, {tables.document_name(example)}")
    return tag("li", where, tag("code", example["before"], *parts, example["after"]))
