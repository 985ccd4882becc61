"""Find the heading that each cell of a grid stands under, or in a form, beside."""

import re
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from inkveil.formats.headings import OF_THINGS, is_personal, is_vague, kind_of
from inkveil.formats.options import FileOptions
from inkveil.formats.people import is_common_name, is_first_name, is_name_and_word
from inkveil.formats.segments import Place, Segment
from inkveil.formats.topics import is_topic_word

Row = Mapping[int, str]  # the cells that are not empty, by column
# No bracket at the start, so that a stand-in such as [PHONE] is not taken for a heading.
_HEADING = re.compile(r"(?:[^\W\d_]|#)(?:[^\s@]*\s{0,3}){0,8}+")
_LONGEST_HEADING = 80
_ROWS_SEARCHED = 60  # from the top, and after each empty row
_TITLE_ROWS = 12
_MOST_REMEMBERED = 10_000
ROWS_AHEAD = 20
# Years and dates head the columns of many reports.
_PERIOD = re.compile(r"\b(?:\d\d?[./-]){0,2}(?:19|20)\d\d(?:[./-]\d\d?){0,2}\b")
_VALUE = re.compile(r"[^@]*+@.*|(?:\D*+\d){5}.*|[\d.,]+", re.DOTALL)
# "Customer", "Phone" and "Elm Street" can be values too, but these cannot.
_ONLY_HEADINGS = ("name", "name_part", "birth", "age", "iban", "national_id", "tax_id", "username", "password")
_OF_NAMES = ("name", "name_part", "street", "with_street")
_ALSO_NAMES = ("holder", "street", "with_street", *OF_THINGS)


class Column(NamedTuple):
    cue: str = ""
    kind: str = ""
    label: str | None = None
    kept: bool = False
    is_heading: bool = False  # the cell is itself a heading or a label
    in_form: bool = False

    @property
    def telling(self) -> bool:
        return bool(self.kind or self.label or self.kept)

    @property
    def is_sure(self) -> bool:
        return self.telling and (self.kind not in OF_THINGS or bool(self.label) or self.kept)

    def segment(self, text: str, place: Place, grid: Hashable, row: int, index: int = 0) -> Segment:
        record = (grid, 0 if self.in_form else row)
        column = (grid, index) if index and not self.in_form else None
        return Segment(text, place, self.cue, self.label, structural=self.is_heading, record=record, column=column)


NO_COLUMN = Column()
_HEADING_CELL = Column(is_heading=True)


class Headings:
    """Takes the rows from the top. A title may stand above the header, and further tables below the first."""

    def __init__(self, options: FileOptions, *, lone_fields: bool = True) -> None:
        """`lone_fields` takes a last row of two cells for a label and its value, and not for a header with no rows."""
        self._options, self._lone_fields = options, lone_fields
        self._columns: dict[int, Column] = {}
        self._seen: dict[str, Column] = {}
        self._since_gap = self._since_header = self._known = self._alike = 0
        self._previous: Row = {}
        self._header: Row = {}
        self._numbered = {
            int(name): Column(label=options.label_of(name), kept=options.keeps(name))
            for name in (*options.columns, *options.keep_columns)
            if name.isdecimal() and len(name) < 6
        }

    def columns(
        self, row: Row, below: Sequence[Row], *, after_gap: bool = False, header: bool = False
    ) -> Mapping[int, Column]:
        """What the cells of `row` stand under. `below` are the next rows. `header` says that it is known to be one."""
        columns = self._columns_by_heading(row, below, after_gap=after_gap, header=header)
        if not self._numbered or row == self._header:
            return columns
        return {**columns, **self._numbered}

    def _columns_by_heading(
        self, row: Row, below: Sequence[Row], *, after_gap: bool, header: bool
    ) -> Mapping[int, Column]:
        if not row:
            self._since_gap = 0
            return self._columns
        self._since_gap = 1 if after_gap else self._since_gap + 1
        self._since_header += 1
        previous, self._previous = self._previous, row
        # How many rows of this width stand right above.
        self._alike = self._alike + 1 if self._since_gap > 1 and len(row) == len(previous) else 0
        if row == self._header:  # as where files were joined
            return dict.fromkeys(row, _HEADING_CELL)
        known, following = self._known, below[0] if below else {}
        if not header and self._since_gap > _ROWS_SEARCHED and (known or len(row) > 2):
            return self._columns
        own = {index: self.column(text) for index, text in row.items()}
        labels = {} if header else self._labels(own, previous, following, known)
        if header or (not labels and self._is_header(own, known) and not self._is_data(row, own, [*below, previous])):
            # A header of two rows adds to its first.
            self._columns = (self._columns if self._since_header == 1 else {}) | own
            self._since_header, self._known = 0, sum(column.is_sure for column in self._columns.values())
            self._header = row if any(column.telling for column in own.values()) else {}
            is_sure = any(column.is_sure for column in own.values())
            return {index: _HEADING_CELL for index, column in own.items() if is_sure or column.telling}
        return self._columns | labels

    def column(self, heading: str) -> Column:
        heading = heading.strip()
        if (column := self._seen.get(heading)) is None:
            label, kept = self._options.label_of(heading), self._options.keeps(heading)
            if heading.isdecimal() and len(heading) < 4:  # the number of a column, which a value may equal
                label, kept = None, False
            if len(heading) <= _LONGEST_HEADING and _HEADING.fullmatch(heading):
                # A second line often holds a hint on filling in the column.
                first_line = heading.partition("\n")[0].strip()
                cue = " ".join((first_line if kind_of(first_line) and not kind_of(heading) else heading).split())
                column = Column(cue, kind_of(cue), label, kept)
            else:
                column = Column("", "", label, kept)
            if len(heading) <= _LONGEST_HEADING and len(self._seen) < _MOST_REMEMBERED:
                self._seen[heading] = column
        return column

    def _labels(self, own: dict[int, Column], previous: Row, following: Row, known: int) -> dict[int, Column]:
        """In a form, the labels stand one below the other, each with its value to the right."""
        labels: dict[int, Column] = {}
        for index, beside in pairwise(own):
            label = own[index]
            if not (label.is_sure or (label.telling and label.cue.endswith(":"))):
                continue
            # After a colon stands a value, even one such as "Finance Department".
            is_heading = own[beside].is_sure if label.cue.endswith(":") else own[beside].telling
            if is_heading or own[beside].cue.endswith(":"):
                continue
            # "Speaker" and "Text" head a transcript, where "Agent" is no label.
            top = self._columns if previous else own
            if label.kind == top.get(index, NO_COLUMN).kind == "holder" and is_vague(top.get(beside, NO_COLUMN).cue):
                continue
            stacked = any(self.column(near.get(index, "")).telling for near in (previous, following))
            in_table = self._columns.get(beside, NO_COLUMN).is_sure
            alone = len(own) == 2 and ((self._lone_fields and not following) or not own[beside].cue)
            if label.cue.endswith(":") or (not in_table and (alone or (stacked and len(own) in (2, 4) and known < 2))):
                labels |= {index: _HEADING_CELL, beside: label._replace(cue=label.cue.rstrip(": "), in_form=True)}
        return labels

    def _is_header(self, own: dict[int, Column], known: int) -> bool:
        is_new = self._since_gap == 1 or len(own) > len(self._columns)
        telling = sum(column.telling if is_new else column.is_sure for column in own.values())
        worded = all(column.cue or column.telling for column in own.values())
        if not telling:
            return worded and not known and len(own) > len(self._columns) and self._since_gap <= _TITLE_ROWS
        if self._continues_table(own):
            return False
        if not self._columns or (worded and 2 * telling >= len(own) and (telling > 1 or self._since_gap == 1)):
            return True
        # What was taken for the header may have been a title.
        early = self._since_gap == 1 or (
            self._since_header <= _TITLE_ROWS and (worded or len(own) > len(self._columns))
        )
        return early and (telling > known or (worded and len(self._columns) == 1 < len(own)))

    def _is_data(self, row: Row, own: dict[int, Column], near: Sequence[Row]) -> bool:
        """In a table with no header, a row may hold a word such as "Manager"."""
        if any(each.label or each.kept or each.kind in _ONLY_HEADINGS for each in own.values()):
            return False
        if self._alike > 1:
            return True
        if all(column.telling or _is_heading_word(column.cue) for column in own.values()):
            return False
        others = [other for other in near if other != row]
        values = {
            index
            for index, text in row.items()
            if _is_value(text.strip(), own[index])
            or any(other.get(index) == text for other in others)
            or (own[index].kind == "holder" and any(self.column(o.get(index, "")).kind == "holder" for o in others[:1]))
        }
        headings = sum(each.telling and each.kind != "holder" for index, each in own.items() if index not in values)
        return len(values) >= max(headings, 1 if any("@" in text for text in row.values()) else len(row) / 4)

    def _continues_table(self, own: dict[int, Column]) -> bool:
        """Values such as "Customer" or "Phone" look like headings, but the surname beside them does not."""
        is_plain = any(column.kind in _ONLY_HEADINGS for column in own.values())
        personal = [
            index
            for index, column in self._columns.items()
            if index in own
            and (
                column.label or column.kept or (is_personal(column.kind) and not (is_plain and column.kind == "holder"))
            )
        ]
        if not is_plain and self._since_gap > 1:  # Judge and Richter are surnames, and Cape Town is a town
            named = (index for index in personal if self._columns[index].kind in _OF_NAMES)
            own = own | {index: NO_COLUMN for index in named if own[index].kind in _ALSO_NAMES}
        return bool(personal) and len(own) <= len(self._columns) and not any(own[index].telling for index in personal)


def _is_heading_word(text: str) -> bool:
    return (is_vague(text) or is_topic_word(text)) and not (is_common_name(text) or is_name_and_word(text))


def _is_value(text: str, column: Column) -> bool:
    if _VALUE.fullmatch(_PERIOD.sub("", text)):
        return True
    # "Jan" and "Mar" are months, too.
    return not column.telling and text.istitle() and len(word := text.split()[0]) > 3 and is_first_name(word)
