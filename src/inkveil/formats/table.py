"""Find the header of a table of text, and give each cell below it its cue."""

from collections import Counter
from collections.abc import Iterator, Sequence

from inkveil.formats.headings import is_personal, kind_of
from inkveil.formats.options import FileOptions
from inkveil.formats.segments import Segment

_ROWS_SEARCHED = 30
Row = Sequence[str]


class Table:
    """Takes the rows of one file in batches. A title may stand above the header, and a new header after a gap."""

    def __init__(self, options: FileOptions) -> None:
        self._options = options
        self._rows_done = 0
        self._header: Row = ()
        self._columns: list[tuple[str, str | None, bool]] = []  # cue, forced label, kept
        self._header_number = 0
        self._sideways = self._after_gap = False

    def segments(self, rows: Sequence[Row]) -> Iterator[tuple[int, int, Segment]]:
        """Each cell that holds something and is not kept, with the indexes of its row and column."""
        if not self._rows_done:
            self._sideways = _runs_sideways(rows[:_ROWS_SEARCHED])
            self._header_number = 0 if self._sideways else self._find_header(rows[:_ROWS_SEARCHED])
        for index, row in enumerate(rows):
            self._rows_done += 1
            step = ("row", self._rows_done)
            is_header = self._rows_done == self._header_number or row == self._header
            if is_header or (self._after_gap and not self._sideways and self._telling(row) > 1):
                is_header = True
                self._header, self._columns = row, [self._column(heading) for heading in row]
            elif self._sideways and row:
                self._columns = [("", None, False), self._column(row[0])]
            self._after_gap = not any(row)
            structural = is_header and self._telling(row) > 0
            columns = () if is_header else self._columns
            for column, text in enumerate(row):
                cue, label, kept = columns[column] if column < len(columns) else ("", None, False)
                if text and not kept:
                    segment = Segment(text, (step, ("column", column + 1)), cue, label)
                    if structural or self._sideways:
                        segment.structural = structural or not column
                        segment.record = "all"
                    yield index, column, segment

    def _column(self, heading: str) -> tuple[str, str | None, bool]:
        return " ".join(heading.split()), self._options.label_of(heading), self._options.keeps(heading)

    def _find_header(self, rows: Sequence[Row]) -> int:
        """Its number from 1, or 0 if there is none."""
        filled = [sum(map(bool, row)) for row in rows]
        width = max(Counter(count for count in filled if count).items(), key=lambda pair: pair[::-1], default=(0,))[0]
        wide = [number for number, count in enumerate(filled, 1) if 2 * count > width or count > 2]
        for number in wide[:10]:
            if self._telling(rows[number - 1]):
                # A title such as "Customers" may be telling too, but then the header follows it.
                rivals = [each for each in wide if number <= each <= number + 3]
                return max(rivals, key=lambda each: (self._telling(rows[each - 1]), -each))
        return wide[0] if wide and _may_be_header(rows[wide[0] - 1]) else 0

    def _telling(self, row: Row) -> int:
        """How many cells of the row are known as headings."""
        named = sum(bool(self._options.label_of(text)) or self._options.keeps(text) for text in row)
        return named + (sum(bool(kind_of(text)) for text in row) if named or _may_be_header(row) else 0)


def _may_be_header(row: Row) -> bool:
    values = sum("@" in text or sum(map(str.isdigit, text)) > 2 for text in row)
    # Years and dates head the columns of many reports.
    return not values or sum(is_personal(kind_of(text)) and text.isalpha() for text in row) > 1


def _runs_sideways(rows: Sequence[Row]) -> bool:
    """A form: keys down the first column, values in the second."""
    pairs = [row for row in rows if any(row[1:])]
    if not pairs or any(any(row[2:]) for row in pairs):
        return False
    keys = {row[0] for row in pairs if is_personal(kind_of(row[0])) and _may_be_header(row[:1])}
    return len(keys) > 1 and not is_personal(kind_of(pairs[0][1]))
