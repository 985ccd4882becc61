"""Paragraphs of Word and of drawings, with the cues that tables and content controls give them."""

from collections.abc import Iterator
from functools import partial

from inkveil.formats.grid import NO_COLUMN, ROWS_AHEAD, Headings
from inkveil.formats.headings import is_personal, kind_of
from inkveil.formats.office.fields import read_field
from inkveil.formats.office.reader import Reader, TableCell
from inkveil.formats.office.runs import SIGNS, Run, note_changes, readings, text_of, write_changes
from inkveil.formats.office.tree import Element, ancestor, attribute, attributes, local, name_of
from inkveil.formats.segments import Place, Segment

_TEXT = ("w:t", "w:delText", "m:t", "a:t")
_CODE = ("w:instrText", "w:delInstrText")
_OTHER_TEXT = ("w:p", "a:p", "w:pPr", "a:pPr", "w:drawing", "w:pict", "w:object", "w:rt")
# The branches of AlternateContent exclude each other just as an insertion and a deletion do.
_INSERTING = ("w:ins", "w:moveTo", "mc:Choice")
_DELETING = ("w:del", "w:moveFrom", "mc:Fallback")


def read_paragraph(reader: Reader, paragraph: Element, place: Place) -> None:
    holder = ancestor(paragraph, "w:tc")
    if cell := None if holder is None else reader.table_cells.get(holder):
        place = (*cell.table, ("row", cell.row), ("column", cell.index_in_row))
    runs: list[Run] = []
    codes: list[list[Run]] = [[]]
    for run in _runs(paragraph):
        reader.claim(run.element)
        if (name := name_of(run.element)) == "w:fldChar":
            codes.append([])
        elif run.text:
            (codes[-1] if name in _CODE else runs).append(run)
    if cell and cell.column.kept:
        return
    for reading in readings(runs):
        text = text_of(reading)
        segment = Segment(text, place)
        if cell:
            segment = cell.column.segment(text, place, cell.table, cell.row, cell.index_in_row)
        reader.texts.body(segment, partial(note_changes, reading))
    for cue, controlled in _controls(runs):
        for reading in readings(controlled):
            reader.texts.aside(Segment(text_of(reading), place, cue), partial(note_changes, reading))
    for code in codes:
        for reading in readings(code):
            read_field(reader, text_of(reading), (*place, ("field", "")), partial(note_changes, reading))
        runs += code
    reader.texts.afterwards(partial(write_changes, runs))


def _runs(paragraph: Element) -> Iterator[Run]:
    waiting = [(child, False, False) for child in reversed(paragraph)]
    while waiting:
        element, inserted, deleted = waiting.pop()
        name = name_of(element)
        if name in _TEXT or name in _CODE or name == "w:fldChar":
            yield Run(element, element.text or "", inserted, deleted)
        elif name in SIGNS:
            yield Run(element, SIGNS[name], inserted, deleted)
        elif name not in _OTHER_TEXT:
            state = (inserted or name in _INSERTING, deleted or name in _DELETING)
            waiting += [(child, *state) for child in reversed(element)]


def _controls(runs: list[Run]) -> Iterator[tuple[str, list[Run]]]:
    by_control: dict[Element, list[Run]] = {}
    for run in runs:
        if (control := ancestor(run.element, "w:sdt")) is not None:
            by_control.setdefault(control, []).append(run)
    for control, controlled in by_control.items():
        if cue := _title(control):
            yield cue, controlled


def _title(control: Element) -> str:
    """The title or tag of a filled content control, if it says what the value is."""
    if control.find("{*}sdtPr/{*}showingPlcHdr") is not None:
        return ""
    titles = (attribute(control.find(f"{{*}}sdtPr/{{*}}{name}"), "val") for name in ("alias", "tag"))
    return next((title for title in titles if is_personal(kind_of(title))), "")


def read_date_picker(reader: Reader, picker: Element, place: Place) -> None:
    """It stores its date a second time, which must go with the one that is shown."""
    key = next((key for key, _ in attributes(picker) if local(key) == "fullDate"), None)
    if key is None or (control := ancestor(picker, "w:sdt")) is None:
        return
    shown = [(text, text.text) for text in control.iter("{*}t")]
    forget = partial(picker.attrib.pop, key, "")
    reader.texts.aside(Segment(picker.get(key, "")[:10], place, _title(control)), lambda _: forget())
    reader.last.append(lambda: any(text.text != before for text, before in shown) and forget())


def read_table(reader: Reader, table: Element, place: Place) -> None:
    rows = [dict(_cells(row)) for row in _own(table, "w:tr")]
    texts = [{index: text for index, cell in row.items() if (text := _cell_text(cell))} for row in rows]
    headings = Headings(reader.editor.options)
    for number, (row, own) in enumerate(zip(rows, texts, strict=True), 1):
        columns = headings.columns(own, texts[number : number + ROWS_AHEAD])
        for index, cell in row.items():
            reader.table_cells[cell] = TableCell(place, number, index, columns.get(index, NO_COLUMN))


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


def _cell_text(cell: Element) -> str:
    paragraphs = [*cell.iterfind("{*}p"), *cell.iterfind("{*}sdt/*/{*}p")]
    shown = ([run for run in _runs(one) if not run.deleted and name_of(run.element) not in _CODE] for one in paragraphs)
    return " ".join(map(text_of, shown)).strip()
