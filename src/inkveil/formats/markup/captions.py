"""Which heading, term or label a text stands under."""

import re
from dataclasses import dataclass, field

from inkveil.formats.headings import is_personal, kind_of
from inkveil.formats.markup.cues import likeliest

_LONGEST = 80
_MOST_COLUMNS = 1_000
# Not "holder", "street" or "card", since Judge, Street and Card are surnames.
_LABELS = ("name", "name_part", "birth", "age", "email", "iban", "national_id", "tax_id", "username", "password")
_PHONE = re.compile("t[eé]l|phone|fax", re.IGNORECASE)  # Handy is one, too


@dataclass(slots=True)
class _Cell:
    is_heading: bool
    text: str = ""


@dataclass(slots=True)
class _Table:
    number: int
    headings: dict[int, _Cell] = field(default_factory=dict)
    row: dict[int, _Cell] = field(default_factory=dict)
    # The last row of each column that a cell from above reaches into.
    taken: dict[int, int] = field(default_factory=dict)
    rows: int = 0
    column: int = 0
    cell: _Cell | None = None
    left: _Cell | None = None
    cue: str = ""
    is_form: bool = False  # the labels run down its first column

    def begin_row(self) -> None:
        cells = self.row.values()
        is_marked = bool(cells) and all(cell.is_heading or not cell.text for cell in cells)
        if is_marked and any(cell.text for cell in cells):
            from_above = {at: cell for at, cell in self.headings.items() if self.taken[at] >= self.rows}
            self.headings = from_above | self.row
        elif not self.headings and not self.is_form and len(set(map(id, cells))) > 1:
            # Without heading cells, the first row that is more than a title serves.
            self.is_form = _may_be_field(self.row) and (self.row[0].is_heading or self.row[0].text.endswith(":"))
            self.headings = {} if self.is_form else self.row
        self.row, self.column, self.rows = {}, 0, self.rows + 1
        self.cell = self.left = None
        self.cue = ""

    def begin_cell(self, *, is_heading: bool, columns: int, rows: int, title: str) -> None:
        while self.taken.get(self.column, -1) >= self.rows:
            self.column += 1
        self.left, self.cell = self.cell or self.left, _Cell(is_heading)
        above, left = self.headings.get(self.column), self.left
        before = left.text if left and (left.is_heading or left.text.endswith(":") or len(self.row) == 1) else ""
        is_headed = above is not None and above.is_heading
        over = above.text if above else ""
        self.cue = likeliest(title, over, before) if is_headed else likeliest(title, before, over)
        if is_heading and not is_headed:
            self.cue = ""
        for column in range(self.column, min(self.column + columns, _MOST_COLUMNS)):
            self.row[column], self.taken[column] = self.cell, self.rows + rows - 1
        self.column += columns

    def is_heading(self, text: str) -> bool:
        """A second label below the first shows that the table is a form."""
        if self.cell is None:
            return False
        is_top = not self.headings and not self.is_form
        if self.cell.is_heading and is_top:
            return True
        is_second = self.left is None and not self.cell.is_heading and _may_be_field(self.headings)
        may_be_one = is_top or is_second or self.cell.is_heading or (self.is_form and self.left is None)
        if not (may_be_one and _is_label(text)):
            return False
        if is_second:
            self.is_form, self.headings = True, {}
        self.cue = ""
        return True


class Captions:
    """Is told of each block tag and each stretch of text, in order."""

    def __init__(self) -> None:
        self._tables: list[_Table] = []
        self._count = 0
        self._caption = ""  # the latest term or label
        self._is_reading_caption = False
        self._is_term = False
        self._in_definition = False
        self._label_waits = False

    @property
    def cue(self) -> str:
        if self._in_definition or self._label_waits:
            return self._caption
        return self._tables[-1].cue if self._tables and not self._is_reading_caption else ""

    @property
    def row(self) -> tuple[int, int] | None:
        return (self._tables[-1].number, self._tables[-1].rows) if self._tables else None

    def is_caption(self, text: str) -> bool:
        """Whether the next text is itself a column's heading or a field's label."""
        is_heading = bool(self._tables) and self._tables[-1].is_heading(text)
        return is_heading or (self._is_reading_caption and not self._is_term)

    @property
    def is_waiting(self) -> bool:
        """Whether a label has ended, and the next text is its value."""
        return self._label_waits

    def take_label(self) -> str:
        """The cue for a form field. A label serves one field only."""
        cue = self._caption if self._is_reading_caption else self.cue
        self._label_waits = False
        return cue

    def text(self, text: str) -> None:
        if not (text := text.strip()[:_LONGEST]):
            return
        self._label_waits = False
        if self._is_reading_caption:
            self._caption = f"{self._caption} {text}".strip()[:_LONGEST]
        if self._tables and (cell := self._tables[-1].cell):
            cell.text = f"{cell.text} {text}".strip()[:_LONGEST]

    def tag(self, name: str, values: dict[str, str], *, closing: bool) -> None:
        if name in ("dt", "dd", "dl", "label"):
            self._is_reading_caption = name in ("dt", "label") and not closing
            self._is_term = name == "dt"
            self._in_definition = name == "dd" and not closing
            self._label_waits = name == "label" and closing
            self._caption = "" if self._is_reading_caption else self._caption
        elif name == "table" and not closing:
            self._count += 1
            self._tables.append(_Table(self._count))
        elif self._tables:
            self._table_tag(self._tables[-1], name, values, closing=closing)

    def _table_tag(self, table: _Table, name: str, values: dict[str, str], *, closing: bool) -> None:
        if name == "table":
            self._tables.pop()
        elif name == "tr" and not closing:
            table.begin_row()
        elif name in ("td", "th") and not closing:
            columns, rows = (_count(values.get(span, "")) for span in ("colspan", "rowspan"))
            table.begin_cell(is_heading=name == "th", columns=columns, rows=rows, title=values.get("data-label", ""))


def _is_label(text: str) -> bool:
    kind = kind_of(text)
    is_phone = kind == "phone" and _PHONE.search(text) is not None
    return (kind in _LABELS or is_phone) and not any(map(str.isdigit, text))


def _may_be_field(row: dict[int, _Cell]) -> bool:
    """Whether the row reads as a label and its value."""
    if row.keys() not in ({0, 1}, {0, 1, 2, 3}) or row[1].is_heading:
        return False
    return is_personal(kind_of(row[0].text)) and not is_personal(kind_of(row[1].text)) and row[1].text[-1:] != ":"


def _count(text: str) -> int:
    return max(1, int(text)) if text.isdecimal() and len(text) < 4 else 1
