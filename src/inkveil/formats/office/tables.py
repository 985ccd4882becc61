"""Word's tables: the heading or label that each cell, or each line of a cell, stands under."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from inkveil.formats.grid import NO_COLUMN, ROWS_AHEAD, Column, Headings
from inkveil.formats.office import captions
from inkveil.formats.office.reader import Reader, TableCell
from inkveil.formats.office.runs import CODE, Run, runs_of, text_of
from inkveil.formats.office.tree import Element, attribute, name_of
from inkveil.formats.segments import Place


class _Line(NamedTuple):
    paragraph: Element
    runs: list[Run]
    text: str


_Row = dict[int, list[_Line]]  # the cells that are not empty, by column


def read_table(reader: Reader, table: Element, place: Place) -> None:
    rows = [dict(_cells(row)) for row in _own(table, "w:tr")]
    lines = [{index: own for index, cell in row.items() if (own := _lines(cell))} for row in rows]
    headings = Headings(reader.editor.options)
    texts = [_row_texts(headings, row, below) for row, below in pairwise([*lines, {}])]
    for number, (row, own) in enumerate(zip(rows, texts, strict=True), 1):
        columns = headings.columns(own, texts[number : number + ROWS_AHEAD])
        below = lines[number] if number < len(rows) else {}
        for index, cell in row.items():
            column = columns.get(index, NO_COLUMN)
            reader.table_cells[cell] = TableCell(place, number, index, column)
            for line, field in _fields(headings, lines[number - 1].get(index, []), below.get(index, []), column):
                reader.form_fields.update((run.element, field) for run in line.runs)


def _row_texts(headings: Headings, row: _Row, below: _Row) -> dict[int, str]:
    """A label that has its value in its own cell says nothing of other cells, unless they have no label."""
    texts = {}
    for index, right in pairwise([*row, 0]):
        lines, under = row[index], below.get(index, [])
        if len(under) != 1 and len(row.get(right, ())) != 1:
            lines = [line for line, field in _fields(headings, lines, under) if not field.is_heading] or lines
        paragraphs = groupby(lines, lambda line: line.paragraph)
        texts[index] = " ".join("\n".join(line.text for line in own) for _, own in paragraphs)
    return texts


def _fields(
    headings: Headings, lines: list[_Line], below: list[_Line], column: Column = NO_COLUMN
) -> list[tuple[_Line, Column]]:
    if len(lines) < 2 or column.label:
        return []
    texts = [line.text for line in lines]
    fields = list(captions.fields(headings, texts, column))
    if not fields and len(below) != 1:  # above a bare value, two lines are a column's heading
        fields = captions.captioned(headings, texts)
    return [(lines[index], field) for index, field in fields]


def _own(parent: Element, name: str) -> Iterator[Element]:
    """Rows or cells, which content controls may wrap."""
    waiting = list(reversed(parent))
    while waiting:
        if name_of(child := waiting.pop()) == name:
            yield child
        else:
            waiting += reversed(child)


def _cells(row: Element) -> Iterator[tuple[int, Element]]:
    index = 1 + _count(row.find("{*}trPr/{*}gridBefore"), 0)
    for cell in _own(row, "w:tc"):
        yield index, cell
        index += _count(cell.find("{*}tcPr/{*}gridSpan"), 1)


def _count(element: Element | None, least: int) -> int:
    value = attribute(element, "val")
    return max(int(value), least) if value.isdecimal() and len(value) < 6 else least


def _paragraphs(cell: Element) -> list[Element]:
    return [
        one for child in cell for one in ([child] if name_of(child) == "w:p" else child.iterfind("{*}sdtContent/{*}p"))
    ]


def _lines(cell: Element) -> list[_Line]:
    return [line for paragraph in _paragraphs(cell) for line in _lines_of(paragraph)]


def _lines_of(paragraph: Element) -> Iterator[_Line]:
    """A line whose text was deleted with tracking on still holds that text."""
    worded = (run for run in runs_of(paragraph) if run.text and name_of(run.element) not in CODE)
    for _, grouped in groupby(worded, lambda run: run.text == "\n"):
        runs = list(grouped)
        if text := text_of([run for run in runs if not run.deleted]).strip() or text_of(runs).strip():
            yield _Line(paragraph, runs, text)
