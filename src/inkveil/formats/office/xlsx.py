"""Excel workbooks."""

from typing import BinaryIO

from inkveil.formats.editor import Editor
from inkveil.formats.office.document import rewrite_package


def rewrite(source: BinaryIO, target: BinaryIO, editor: Editor) -> None:
    rewrite_package(source, target, editor, "XLSX")
