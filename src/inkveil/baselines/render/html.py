"""A comparison as one web page that loads nothing and runs no script. It quotes nothing from the documents."""

from importlib.resources import files

from inkveil.baselines.render import charts, tables
from inkveil.evaluate.render.html import HEAD, confusion_section, grid, section, table_section
from inkveil.evaluate.render.markup import Markup, tag
from inkveil.evaluate.render.tables import Content

_MORE_STYLE = """
.numbered circle { fill: var(--first); stroke: var(--panel); }
.numbered text { fill: var(--panel); font-weight: 700; }
figcaption span { display: inline-block; }
.plotted { align-items: center; }
td:last-child { white-space: pre; }
"""


def page(content: Content) -> str:
    style = files("inkveil.evaluate.render").joinpath("report.css").read_text(encoding="utf-8") + _MORE_STYLE
    systems = tables.finished(content)
    plots = {
        "Covered against excess": charts.covered_against_excess(content),
        "Quality against speed": charts.quality_against_speed(content),
    }
    problems = [tag("p", problem, class_="warning") for problem in tables.problems(content)]
    body = [
        tag("header", tag("h1", "NER systems compared"), tag("p", tables.heading(content)), *problems),
        table_section(tables.overview(content)),
        tag("div", *(section(title, plot) for title, plot in plots.items() if plot), class_="pair"),
        *(_scores(content, name) for name in content["types"] if systems),
        table_section(tables.differences(content)),
        tag(
            "div", *(confusion_section({"tokens": one}, f"{one['name']}: confusion") for one in systems), class_="pair"
        ),
        section("Notes", tag("ul", *(tag("li", note) for note in [*tables.notes(content), *_provenance(content)]))),
    ]
    head = tag("head", HEAD, tag("title", tables.heading(content)), tag("style", Markup(style)))
    return f"<!doctype html>\n{tag('html', head, tag('body', tag('main', *body)), lang='en')}\n"


def _scores(content: Content, name: str) -> Markup:
    table = tables.scores(content, name, intervals=False)
    rows = [
        tag("tr", tag("th", first, scope="row"), *(tag("td", cell) for cell in rest)) for first, *rest in table.rows
    ]
    both = tag("div", grid(table.columns, rows), charts.precision_and_recall(content, name), class_="pair plotted")
    return section(table.title, both)


def _provenance(content: Content) -> list[str]:
    inkveil = content["inkveil"]
    settings = ", ".join(f"{key} {value}" for key, value in content["settings"].items())
    versions = {
        f"{package} {version}"
        for system in content["systems"]
        for package, version in system["details"].get("versions", {}).items()
    }
    return [
        "Bars are 95% intervals from resampling the test documents.",
        f"Measured by {', '.join([f'inkveil {inkveil}', *sorted(versions)])}, with {settings}.",
    ]
