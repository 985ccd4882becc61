"""What the readers of all parts of one package share."""

from collections.abc import Callable
from typing import NamedTuple

from inkveil.formats.editor import Editor
from inkveil.formats.grid import Column
from inkveil.formats.office.names import BOOKMARK, CAPTION, IDENTIFIER, SHEET, Names
from inkveil.formats.office.texts import Put, Texts
from inkveil.formats.office.tree import Element, legal, set_text
from inkveil.formats.segments import Place


class TableCell(NamedTuple):
    table: Place
    row: int
    index_in_row: int
    column: Column


class Reader:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.texts = texts = Texts(editor)
        self.sheets = Names(texts, SHEET)
        self.defined = Names(texts, IDENTIFIER)
        self.columns = Names(texts, CAPTION, structural=True)
        self.bookmarks = Names(texts, BOOKMARK)
        self.styles = Names(texts, CAPTION, structural=True)
        self.style_ids = Names(texts, IDENTIFIER, structural=True)
        self.properties = Names(texts, CAPTION, structural=True)
        self.table_cells: dict[Element, TableCell] = {}
        self.form_fields: dict[Element, Column] = {}  # the runs that have a label inside their own cell
        self.in_combs: set[Element] = set()  # the runs that are read together with other cells
        self.broken_links: set[Element] = set()
        self.last: list[Callable[[], object]] = []  # run when all text has been changed
        # Texts (key "") and attributes that a special reader has dealt with. The generic one takes all the others.
        self.claimed: set[tuple[Element, str]] = set()

    def claim(self, element: Element, key: str = "") -> Put:
        """Take an attribute, or the element's text, and get the way to change it."""
        self.claimed.add((element, key))
        return putter(element, key)

    def claim_all(self, element: Element) -> None:
        self.claimed.update((inner, str(key)) for inner in element.iter("*") for key in ("", *inner.attrib))


Handler = Callable[[Reader, Element, Place], None]


def putter(element: Element, key: str = "", longest: int | None = None) -> Put:
    if key:
        return lambda text: element.set(key, legal(text[:longest]))
    return lambda text: set_text(element, text[:longest])
