"""Word's tables: the heading or label that each cell, or each line of a cell, stands under."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby, islice, pairwise, takewhile
from typing import NamedTuple

from inkveil.formats.grid import NO_COLUMN, ROWS_AHEAD, Column, Headings
from inkveil.formats.office import captions
from inkveil.formats.office.combs import Comb, combs_in, with_combs
from inkveil.formats.office.reader import Reader, TableCell
from inkveil.formats.office.runs import CODE, Run, note_changes, readings, runs_of, text_of, write_changes
from inkveil.formats.office.tree import Element, attribute, name_of
from inkveil.formats.segments import Place


class _Line(NamedTuple):
    paragraph: Element
    runs: list[Run]
    text: str


_Row = dict[int, list[_Line]]  # the cells that are not empty, by column


def read_table(reader: Reader, table: Element, place: Place) -> None:
    rows = [dict(_cells(row)) for row in _own(table, "w:tr")]
    lines = [{index: held for index, cell in row.items() if (held := _lines(cell))} for row in rows]
    headings = Headings(reader.editor.options)
    texts = [_row_texts(headings, row, below) for row, below in pairwise([*lines, {}])]
    combs = _combs(headings, rows, texts, _text_before(table))
    texts = [with_combs(own, found) for own, found in zip(texts, combs, strict=True)]
    for number, (row, own) in enumerate(zip(rows, texts, strict=True), 1):
        columns = headings.columns(own, texts[number : number + ROWS_AHEAD])
        for comb in combs[number - 1]:
            boxes = [columns.get(index, NO_COLUMN) for index in comb.indexes]
            if comb.column.in_form or not any(box.label or box.kept for box in boxes):
                _read_comb(reader, comb, lines[number - 1], place, number)
        below = lines[number] if number < len(rows) else {}
        for index, cell in row.items():
            column = columns.get(index, NO_COLUMN)
            reader.table_cells[cell] = TableCell(place, number, index, column)
            for line, field in _fields(headings, lines[number - 1].get(index, []), below.get(index, []), column):
                reader.form_fields.update((run.element, field) for run in line.runs)


def _combs(
    headings: Headings, rows: list[dict[int, Element]], texts: list[dict[int, str]], title: str
) -> list[list[Comb]]:
    found: list[list[Comb]] = []
    for row, (above, own) in zip(rows, pairwise([{1: title}, *texts]), strict=True):
        continued = {comb.indexes[0]: comb for comb in found[-1]} if found else {}
        found.append(list(combs_in(headings, list(row), own, above, continued)))
    return found


def _read_comb(reader: Reader, comb: Comb, row: _Row, table: Place, number: int) -> None:
    boxes = [row[index][0].runs if index in row else [] for index in comb.indexes]
    runs = [run for box in boxes for run in box]
    reader.in_combs.update(run.element for run in runs)
    if comb.column.kept:
        return
    # An empty box is a space, which has no run to be written to.
    spaced = [run for box in boxes for run in box or [Run(runs[0].element, " ")]]
    place = (*table, ("row", number), ("column", comb.indexes[0]))
    for reading in readings(spaced):
        reader.texts.body(comb.column.segment(text_of(reading), place, table, number), partial(note_changes, reading))
    reader.texts.afterwards(partial(write_changes, runs))


def _text_before(table: Element) -> str:
    """The paragraph above a table or, if it fills a cell, the cell to its left."""
    near = takewhile(lambda one: name_of(one) != "w:tbl", islice(table.itersiblings(preceding=True), 2))
    lines = next((own for paragraph in near if (own := list(_lines_of(paragraph)))), [])
    cell = table.getparent()
    if not lines and cell is not None and name_of(cell) == "w:tc" and (left := cell.getprevious()) is not None:
        lines = _lines(left)
    return lines[-1].text if lines else ""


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
