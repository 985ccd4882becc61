"""Tell the layout of a JSON row by its keys."""

from collections.abc import Callable
from typing import Any

from inkveil.evaluate.readers import labelling_tools, native, public_sets
from inkveil.evaluate.readers.draft import Draft, RowError
from inkveil.evaluate.readers.fields import Row


def read_row(row: Any) -> Draft:
    if not isinstance(row, dict):
        raise RowError("not a JSON object")
    return _reader(row)(row)


def holds_text(row: Row) -> bool:
    return any(key in row for key in ("text", "full_text", "source_text", "generated_text", "data"))


def _reader(row: Row) -> Callable[[Row], Draft]:
    if "full_text" in row:
        return public_sets.read_presidio_evaluator
    if "source_text" in row:
        return public_sets.read_ai4privacy
    if "generated_text" in row:
        return public_sets.read_gretel_finance
    if "doc_id" in row and "annotations" in row:
        return public_sets.read_tab
    if "data" in row and "text" not in row:
        return labelling_tools.read_label_studio
    if "spans" in row:
        return public_sets.read_nemotron if "uid" in row and "id" not in row else native.read_native
    if "uid" in row and "entities" in row:
        return public_sets.read_gretel_values
    if "annotation_id" in row or any(isinstance(row.get(key), list) for key in ("entities", "label", "labels")):
        return labelling_tools.read_flat_export
    return native.read_native
