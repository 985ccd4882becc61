"""A report on a terminal."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from inkveil.evaluate.render import tables
from inkveil.evaluate.render.tables import Content, Table, printable
from inkveil.evaluate.report import flat_figures

_UNLIMITED = 10_000


def open_console() -> Console:
    console = Console(highlight=False)
    # A pipe or a log has no width to fit, and a cut figure is a wrong one.
    return console if console.is_terminal else Console(highlight=False, width=_UNLIMITED)


def say(console: Console, text: str, style: str = "") -> None:
    console.print(Text(printable(text), style=style), soft_wrap=True)


def show(console: Console, table: Table, *, only_if_it_fits: bool = False) -> None:
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for number, column in enumerate(table.columns):
        grid.add_column(Text(printable(column)), justify="right" if number else "left", overflow="fold")
    for row in table.rows:
        grid.add_row(*(Text(printable(cell)) for cell in row))
    console.print()
    say(console, table.title, "bold")
    if only_if_it_fits and console.measure(grid, options=console.options.update(width=_UNLIMITED))[1] > console.width:
        say(console, "Too wide for this terminal; --html and --json have it.")
    else:
        console.print(grid)


def print_report(content: Content) -> None:
    console = open_console()
    say(console, tables.heading(content), "bold")
    show(console, tables.totals(flat_figures(content), content["intervals"]))
    show(console, tables.matches(content))
    for key in tables.TITLES:
        if len(content[key]) > (0 if key == "by_label" else 1):
            show(console, tables.breakdown(content, key, wide=console.width >= 120))
    show(console, tables.confusion(content), only_if_it_fits=True)
    if "comparison" in content:
        show(console, tables.comparison(content))
    if content["sweep"]:
        show(console, tables.sweep(content))
    _show_mistakes(console, "Misses", content["misses"], "bold red")
    _show_mistakes(console, "False alarms", content["false_alarms"], "bold yellow")
    notes = tables.notes(content)
    if (content["misses"] or content["false_alarms"]) and not content["settings"]["show_values"]:
        notes.append("Values are shown as shapes. --show-values shows them as they are.")
    console.print()
    for note in notes:
        say(console, note)


def _show_mistakes(console: Console, title: str, kinds: list[dict[str, Any]], style: str) -> None:
    if kinds:
        console.print()
        say(console, title, "bold")
    for kind in kinds:
        say(console, f"{kind['kind']}: {kind['count']:,}")
        for example in kind["examples"]:
            line = Text(
                printable(f"  {example['count']}× {example['label']}, {tables.document_name(example)}: "), "dim"
            )
            line = Text.assemble(line, printable(example["before"]))
            for part in example["parts"]:
                line.append(*((f"«{printable(part['text'])}»", style) if part["wrong"] else (printable(part["text"]),)))
            console.print(line.append(printable(example["after"])), soft_wrap=True)


def print_receipt(receipt: dict[str, Any]) -> None:
    console = open_console()
    say(console, f"{receipt['system']} on {receipt['set']['name']}, {receipt['documents']:,} documents", "bold")
    show(console, tables.totals(receipt["figures"], receipt["intervals"]))
    console.print()
    for note in tables.overlap_notes(receipt["overlap"], receipt["documents"]):
        say(console, note)
    for kind, count in receipt["problems"].items():
        say(console, f"Lenient: {kind} {count:,}.")
    say(console, f"Receipt {receipt['hash']}")
