"""Copies of cells that a workbook or a document keeps: for charts, pivot tables and links to other workbooks."""

import re
from functools import partial

from inkveil.formats.grid import NO_COLUMN, ROWS_AHEAD, Column, Headings
from inkveil.formats.headings import is_personal
from inkveil.formats.office.cells import column_number
from inkveil.formats.office.names import CAPTION, Unique
from inkveil.formats.office.reader import Reader
from inkveil.formats.office.tree import Element, legal, local, name_of, remove, set_text, tag_beside
from inkveil.formats.segments import Place, Segment

_RANGE = re.compile(r"!\$?([A-Z]{1,3})\$?\d+(?::\$?([A-Z]{1,3}))?")
_LONG_NUMBER = re.compile(r"\d{6,}")
_RANGE_OF_ITEMS = ("minValue", "maxValue", "minDate", "maxDate")
_TYPES_OF_ITEMS = ("containsSemiMixedTypes", "containsNonDate", "containsDate", "containsString", "containsMixedTypes")


def read_chart_numbers(reader: Reader, cache: Element, place: Place) -> None:
    """A point cannot hold a stand-in, so one that is masked leaves the chart."""
    parent = cache.getparent()
    ranges = _RANGE.findall("" if parent is None else parent.findtext("{*}f") or "")
    columns = {
        column for first, last in ranges for column in range(column_number(first), column_number(last or first) + 1)
    }
    for point in cache.iterchildren("{*}pt"):
        reader.claim_all(point)
        value = "".join(map(str, point.itertext())).strip().removesuffix(".0")
        if _LONG_NUMBER.fullmatch(value) or any(map(str.isalpha, value.replace("E", ""))):
            reader.texts.value(Segment(value, place), partial(_remove_masked, point))
        reader.last.append(partial(_remove_if_masked, reader, point, columns, value))


def _remove_masked(element: Element, _: str) -> None:
    remove(element)


def _remove_if_masked(reader: Reader, point: Element, columns: set[int], value: str) -> None:
    if any((column, value) in reader.texts.masked.numbers for column in columns):
        remove(point)


def read_pivot_cache(reader: Reader, definition: Element, records: Element | None, place: Place) -> bool:
    """Reads at once. Tells whether the records hold a value that is masked, so that they must go."""
    headings = Headings(reader.editor.options)
    fields = definition.findall("{*}cacheFields/{*}cacheField")
    columns = [headings.column(field.get("name", "")) for field in fields]
    for number, (field, column) in enumerate(zip(fields, columns, strict=True), 1):
        reader.columns.follow(field.get("name", ""), place, reader.claim(field, "name"))
        for items in field.iterchildren("{*}sharedItems"):
            _read_items(reader, items, column, place, (*place, ("field", number)))
    reader.texts.flush()
    masked: list[str] = []
    seen: set[tuple[int, str]] = set()
    for record in () if records is None else records.iterchildren("{*}r"):
        for index, item in enumerate(record.iterchildren("*")):
            column = columns[index] if index < len(columns) else NO_COLUMN
            if (text := _item_text(item, column)) and (index, text) not in seen:
                seen.add((index, text))
                reader.texts.value(column.segment(text, (*place, ("field", index + 1)), place, 0), masked.append)
    reader.texts.flush()
    return bool(masked)


def _item_text(item: Element, column: Column) -> str:
    kind, value = local(name_of(item)), item.get("v", "")
    if column.kept or kind in ("x", "b"):
        return ""
    if kind == "n":
        return value if column.label or is_personal(column.kind) or _LONG_NUMBER.fullmatch(value) else ""
    return value[:10] if kind == "d" else value


def _read_items(reader: Reader, items: Element, column: Column, cache: Place, place: Place) -> None:
    new: dict[Element, str] = {}
    for item in items.iterchildren("*"):
        reader.claim(item, "v")
        reader.texts.value(column.segment(_item_text(item, column), place, cache, 0), partial(new.__setitem__, item))
    bounds = [Segment(items.get(key, "")[:10], place, column.cue, column.label) for key in _RANGE_OF_ITEMS[2:]]
    bounds += [Segment(items.get(key, ""), place, column.cue, column.label) for key in _RANGE_OF_ITEMS[:2]]
    for bound in bounds if not column.kept and (column.label or is_personal(column.kind)) else ():
        reader.texts.aside(bound, lambda _: [items.attrib.pop(key, "") for key in _RANGE_OF_ITEMS])
    reader.texts.afterwards(partial(_write_items, items, new))


def _write_items(items: Element, new: dict[Element, str]) -> None:
    """Excel wants the items to differ, and their types to be as declared, so they all become strings."""
    if not new:
        return
    unique = Unique(CAPTION)
    values = [item for item in items.iterchildren("*") if "v" in item.attrib]
    unique.taken.update(item.get("v", "").casefold() for item in values if item not in new)
    for item in values:
        item.tag = tag_beside(item, "s")
        if item in new:
            item.set("v", legal(unique(new[item])))
    for key in (*_RANGE_OF_ITEMS, *_TYPES_OF_ITEMS, "containsNumber", "containsInteger"):
        items.attrib.pop(key, "")


def read_linked_cells(reader: Reader, sheet: Element, place: Place) -> None:
    """The cells of another workbook, as they were when last read."""
    rows = [
        {column_number(cell.get("r", "").rstrip("0123456789")): cell for cell in row.iterchildren("{*}cell")}
        for row in sheet.iterchildren("{*}row")
    ]
    texts = [{index: text for index, cell in row.items() if (text := cell.findtext("{*}v"))} for row in rows]
    headings = Headings(reader.editor.options)
    for number, (row, own) in enumerate(zip(rows, texts, strict=True)):
        columns = headings.columns(own, texts[number + 1 : number + ROWS_AHEAD])
        for index, text in own.items():
            column, value = columns.get(index, NO_COLUMN), row[index].findall("{*}v")[0]
            reader.claim(value)
            if not column.kept:
                reader.texts.value(column.segment(text, place, place, number), partial(_put_value, value))


def read_filtered_date(reader: Reader, item: Element, place: Place) -> None:
    if "day" in item.attrib:
        day = "-".join(item.get(unit, "").zfill(2) for unit in ("year", "month", "day"))
        reader.texts.value(Segment(day, place), partial(_remove_masked, item))


def read_value(reader: Reader, value: Element, place: Place) -> None:
    """A cell's value outside the sheets, as in the log of revisions."""
    if (value, "") not in reader.claimed:
        reader.claim(value)
        reader.texts.value(Segment(value.text or "", place), partial(_put_value, value))


def _put_value(value: Element, text: str) -> None:
    set_text(value, text)
    if (cell := value.getparent()) is not None and name_of(cell) in ("x:cell", "x:c", "x:nc", "x:oc"):
        cell.set("t", "str")
