"""Cells of a Word form that hold both a label and its value, each on a line of its own."""

import re
from collections.abc import Iterator, Sequence

from inkveil.formats.grid import NO_COLUMN, Column, Headings
from inkveil.formats.headings import is_personal
from inkveil.formats.people import is_group

_NUMBERING = re.compile(r"\A\(?(?:\d{1,2}(?:\.\d{1,2})?[a-z]?[.)]?|[a-z][.)])\s+")
_MOST_WORDS = 6
# Values end in such words, too: "Elm Street", "Sales Manager".
_ALSO_VALUES = ("street", "with_street", "holder")
_NAMES = ("name", "name_part", "holder")
_LABEL = Column(is_heading=True)


def as_label(headings: Headings, text: str) -> Column | None:
    """What `text` says of a value, if it is the label of a personal one."""
    text = _NUMBERING.sub("", text.strip())
    if any(map(str.isdigit, text.partition("(")[0].rstrip(":* ")[:-1])):
        return None
    column = headings.column(text.rstrip(":* "))
    is_short = len(column.cue.partition("(")[0].split()) <= _MOST_WORDS
    is_label = column.label or column.kept or (is_personal(column.kind) and is_short)
    return column._replace(in_form=True) if is_label else None


def fields(headings: Headings, lines: Sequence[str], column: Column = NO_COLUMN) -> Iterator[tuple[int, Column]]:
    """The lines that a label above them explains, and those labels. `column` is what the whole cell stands under."""
    label: Column | None = None
    label_at = 0
    for index, line in enumerate(lines):
        own = as_label(headings, line)
        if label and _is_value(headings, line, own, label, lines[label_at]):
            if label.kind not in _ALSO_VALUES:
                yield label_at, _LABEL
            yield index, label
            label = label if label.kind == "street" else None  # only an address goes on
        elif own and not (column.is_sure and own.kind in _ALSO_VALUES):
            label, label_at = own, index
        elif label and not _is_hint(line, label):
            label = None


def captioned(headings: Headings, lines: Sequence[str]) -> list[tuple[int, Column]]:
    """The same for a value with its label beneath it."""
    if len(lines) != 2 or not (label := as_label(headings, lines[1])) or label.kind in (*_ALSO_VALUES, "name"):
        return []
    # Not a heading that is broken over two lines, as "Child's surname" may be.
    is_value = not headings.column(lines[0]).telling and not lines[0].endswith(("'s", "’s", "-"))
    return [(0, label), (1, _LABEL)] if is_value and not _is_hint(lines[0], label) else []


def _is_value(headings: Headings, line: str, own: Column | None, label: Column, label_line: str) -> bool:
    if _is_hint(line, label):
        return False
    if own:
        return own.kind == label.kind == "street" and " " in line and line.istitle()
    # Price and Brand are headings, but surnames too.
    is_heading = is_group(line) if label.kind == "name_part" else headings.column(line).telling
    return not is_heading or label_line.endswith(":") or any(map(str.isdigit, line))


def _is_hint(line: str, label: Column) -> bool:
    """Such as "(optional)" and "Please use capitals"."""
    if line.startswith("(") and line.endswith(")"):
        return True
    rest = line.partition(" ")[2]
    return label.kind in _NAMES and rest.islower() and (" " in rest or not line.islower())
