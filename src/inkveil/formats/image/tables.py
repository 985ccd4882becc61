"""Find tables by their headings, so that a lone surname under "Nachname" has its cue."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from inkveil.formats.headings import OF_THINGS, is_personal, kind_of
from inkveil.formats.image.layout import Line, split_at_gaps

_CELL_GAP, _ROW_GAP, _WRAP_GAP = 0.6, 2.5, 0.35  # line heights
_MOST_COLUMNS, _MOST_WORDS = 40, 4


def with_cells(lines: Sequence[Line]) -> list[Line]:
    """`lines` in their order, with those of a table split into cells that know their heading and row."""
    parts = [[line] for line in lines]
    headings: list[Line] = []
    above = None
    for number, row in enumerate(_rows(lines)):
        first = lines[row[0]]
        cells = {index: list(split_at_gaps(lines[index], _CELL_GAP)) for index in row}
        flat = [cell for own in cells.values() for cell in own]
        gap = (first.top - above.bottom) / first.height if above and above.angle == first.angle else _ROW_GAP
        above = first
        if _are_headings(flat):
            headings = flat
        elif (
            headings
            and gap < (_ROW_GAP if len(flat) > 1 else _WRAP_GAP)
            and all(_fits(cell, headings) for cell in flat)
        ):
            for index, own in cells.items():
                parts[index] = list(
                    _merged([replace(cell, heading=_heading(cell, headings), row=number) for cell in own])
                )
        else:
            headings = []
    return [part for own in parts for part in own]


def _rows(lines: Sequence[Line]) -> list[list[int]]:
    rows: list[list[int]] = []
    for index in sorted(range(len(lines)), key=lambda index: (lines[index].angle, lines[index].middle)):
        line, first = lines[index], lines[rows[-1][0]] if rows else None
        if first and first.angle == line.angle and line.middle - first.middle < first.height / 2:
            rows[-1].append(index)
        else:
            rows.append([index])
    return rows


def _are_headings(cells: list[Line]) -> bool:
    """In a form, names of fields and their values take turns, so it takes two headings side by side."""
    if not 1 < len(cells) <= _MOST_COLUMNS or any(len(cell.words) > _MOST_WORDS or ":" in cell.text for cell in cells):
        return False
    kinds = [
        "" if (kind := kind_of(cell.text)) in OF_THINGS and len(cell.words) > 1 else kind
        for cell in sorted(cells, key=lambda cell: cell.left)
    ]
    return any(map(is_personal, kinds)) and any(left and right for left, right in pairwise(kinds))


def _overlap(cell: Line, heading: Line) -> float:
    return min(cell.right, heading.right) - max(cell.left, heading.left)


def _fits(cell: Line, headings: list[Line]) -> bool:
    return sum(_overlap(cell, heading) > 0 for heading in headings) <= 1


def _heading(cell: Line, headings: list[Line]) -> str:
    return max(headings, key=lambda heading: _overlap(cell, heading)).text


def _merged(cells: list[Line]) -> Iterator[Line]:
    for _, group in groupby(cells, key=lambda cell: cell.heading):
        first, *others = group
        yield replace(first, words=[word for cell in (first, *others) for word in cell.words])
