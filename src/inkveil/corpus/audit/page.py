"""An audit as one web page that loads nothing and runs no script."""

from importlib.resources import files

from inkveil.corpus.audit import tables
from inkveil.corpus.audit.chart import curves
from inkveil.evaluate.render.html import HEAD, section, table_section
from inkveil.evaluate.render.markup import Markup, tag
from inkveil.evaluate.render.tables import Content

_TITLE = "What the filters throw away"
_SHEETS = (("inkveil.evaluate.render", "report.css"), ("inkveil.corpus.audit", "audit.css"))
_OPEN_WORDS = 3


def page(content: Content) -> str:
    style = Markup("".join(files(package).joinpath(name).read_text(encoding="utf-8") for package, name in _SHEETS))
    notes = [*tables.notes(content), f"Measured by inkveil {content['inkveil']}."]
    body = [
        tag("header", tag("h1", _TITLE), tag("p", tables.heading(content))),
        table_section(tables.summary(content)),
        section("Over all thresholds", curves(content)),
        table_section(tables.budget(content)),
        table_section(tables.matching(content)),
        *map(table_section, tables.breakdowns(content)),
        *(_words(content, each) for each in content["filters"] if each["false_alarms"]["words"]),
        tag("div", *(table_section(tables.curve(content, each)) for each in content["filters"]), class_="pair"),
        section("Notes", tag("ul", *(tag("li", note) for note in notes))),
    ]
    head = tag("head", HEAD, tag("title", _TITLE), tag("style", style))
    return f"<!doctype html>\n{tag('html', head, tag('body', tag('main', *body)), lang='en')}\n"


def _words(content: Content, each: Content) -> Markup:
    words = [
        tag(
            "details",
            tag("summary", tag("b", word["word"]), f" {tables.word_count(word)}"),
            tag("ul", *map(_example, word["examples"]), class_="examples"),
            **({"open": ""} if number < _OPEN_WORDS else {}),
        )
        for number, word in enumerate(each["false_alarms"]["words"])
    ]
    return section(tables.alarms_title(content, each), *words)


def _example(example: Content) -> Markup:
    quote = tag("code", example["before"], tag("mark", example["word"], class_="alarm"), example["after"])
    return tag("li", tag("small", example["place"]), quote)
