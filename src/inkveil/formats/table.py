"""Give each cell of a table of text the cue of its heading."""

from collections.abc import Iterator, Sequence

from inkveil.formats.grid import NO_COLUMN, ROWS_AHEAD, Headings
from inkveil.formats.options import FileOptions
from inkveil.formats.segments import Segment


class Table:
    """Takes the rows of one file in batches."""

    def __init__(self, options: FileOptions) -> None:
        self._headings = Headings(options, lone_fields=False)
        self._rows_done = 0

    def segments(self, rows: Sequence[Sequence[str]]) -> Iterator[tuple[int, int, Segment]]:
        """Each cell that holds something and is not kept, with the indexes of its row and column."""
        filled = [{number: text for number, text in enumerate(row, 1) if text.strip()} for row in rows]
        for index, row in enumerate(filled):
            self._rows_done += 1
            step = ("row", self._rows_done)
            columns = self._headings.columns(row, filled[index + 1 : index + ROWS_AHEAD])
            for number, text in row.items():
                if not (column := columns.get(number, NO_COLUMN)).kept:
                    yield index, number - 1, column.segment(text, (step, ("column", number)), "", step[1], number)
