"""A comparison on a terminal."""

from dataclasses import replace

from inkveil.baselines.render import tables
from inkveil.evaluate.render.tables import Content, confusion
from inkveil.evaluate.render.terminal import open_console, say, show

_ROOM_FOR_INTERVALS = 110


def print_comparison(content: Content, *, matrices: bool = False) -> None:
    console = open_console()
    say(console, tables.heading(content), "bold")
    wide = console.width >= _ROOM_FOR_INTERVALS
    by_type = [tables.scores(content, name, intervals=wide) for name in content["types"]]
    for table in (tables.overview(content), *by_type, tables.differences(content)):
        if table.rows:
            show(console, table)
    for system in tables.finished(content) if matrices else ():
        table = confusion({"tokens": system})
        show(console, replace(table, title=f"{system['name']}: rows are gold"))
    console.print()
    for problem in tables.problems(content):
        say(console, problem, "bold red")
    for note in tables.notes(content):
        say(console, note)
