"""Find the heading that each cell of a grid stands under, or in a form, beside."""

import re
from collections.abc import Hashable, Mapping
from itertools import pairwise
from typing import NamedTuple

from inkveil.formats.headings import is_personal, kind_of
from inkveil.formats.options import FileOptions
from inkveil.formats.segments import Place, Segment

Row = Mapping[int, str]  # the cells that are not empty, by column
# No bracket at the start, so that a stand-in such as [PHONE] is not taken for a heading.
_HEADING = re.compile(r"(?:[^\W\d_]|#)(?:[^\s@]*\s{0,3}){0,8}+")
_LONGEST_HEADING = 80
_ROWS_SEARCHED = 60  # from the top, and after each empty row
_TITLE_ROWS = 12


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

    def segment(self, text: str, place: Place, grid: Hashable, row: int) -> Segment:
        record = (grid, 0 if self.in_form else row)
        return Segment(text, place, self.cue, self.label, structural=self.is_heading, record=record)


NO_COLUMN = Column()
_HEADING_CELL = Column(is_heading=True)


class Headings:
    """Takes the rows from the top. A title may stand above the header, and further tables below the first."""

    def __init__(self, options: FileOptions) -> None:
        self._options = options
        self._columns: dict[int, Column] = {}
        self._seen: dict[str, Column] = {}
        self._since_gap = self._since_header = 0
        self._previous: Row = {}

    def columns(
        self, row: Row, following: Row, *, after_gap: bool = False, header: bool = False
    ) -> Mapping[int, Column]:
        """What the cells of `row` stand under. `header` says that it is known to be a header row."""
        if not row:
            self._since_gap = 0
            return self._columns
        self._since_gap = 1 if after_gap else self._since_gap + 1
        self._since_header += 1
        previous, self._previous = self._previous, row
        known = sum(column.telling for column in self._columns.values())
        if not header and self._since_gap > _ROWS_SEARCHED and (known or len(row) > 2):
            return self._columns
        own = {index: self.column(text) for index, text in row.items()}
        labels = {} if header else self._labels(own, previous, following, known)
        if header or (not labels and self._is_header(own, known)):
            # A header of two rows adds to its first.
            self._columns = (self._columns if self._since_header == 1 else {}) | own
            self._since_header = 0
            return dict.fromkeys(own, _HEADING_CELL) if any(column.telling for column in own.values()) else {}
        return self._columns | labels

    def column(self, heading: str) -> Column:
        heading = heading.strip()
        if (column := self._seen.get(heading)) is None:
            label, kept = self._options.label_of(heading), self._options.keeps(heading)
            if len(heading) <= _LONGEST_HEADING and _HEADING.fullmatch(heading):
                # A second line often holds a hint on filling in the column.
                first_line = heading.partition("\n")[0].strip()
                cue = " ".join((first_line if kind_of(first_line) and not kind_of(heading) else heading).split())
                column = Column(cue, kind_of(cue), label, kept)
            else:
                column = Column("", "", label, kept)
            if len(heading) <= _LONGEST_HEADING:
                self._seen[heading] = column
        return column

    def _labels(self, own: dict[int, Column], previous: Row, following: Row, known: int) -> dict[int, Column]:
        """In a form, the labels stand one below the other, each with its value to the right."""
        labels: dict[int, Column] = {}
        for index, beside in pairwise(own):
            label = own[index]
            if not label.telling or own[beside].telling or own[beside].cue.endswith(":"):
                continue
            stacked = any(self.column(near.get(index, "")).telling for near in (previous, following))
            in_table = known and self._columns.get(beside, NO_COLUMN).telling
            alone = len(own) == 2 and (not following or not own[beside].cue)
            if label.cue.endswith(":") or (not in_table and (alone or (stacked and len(own) in (2, 4) and known < 2))):
                labels |= {index: _HEADING_CELL, beside: label._replace(cue=label.cue.rstrip(": "), in_form=True)}
        return labels

    def _is_header(self, own: dict[int, Column], known: int) -> bool:
        telling = sum(column.telling for column in own.values())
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

    def _continues_table(self, own: dict[int, Column]) -> bool:
        """Values such as "Customer" or "Phone" look like headings, but the surname beside them does not."""
        personal = [
            index
            for index, column in self._columns.items()
            if index in own and (column.label or column.kept or (is_personal(column.kind) and column.kind != "holder"))
        ]
        return bool(personal) and len(own) <= len(self._columns) and not any(own[index].telling for index in personal)
