"""A function for `datasets.Dataset.map`."""

from collections.abc import Mapping
from typing import Any

from inkveil.corpus.embedded import Embedded
from inkveil.corpus.settings import Settings
from inkveil.errors import InputError

__all__ = ["CleanRows"]


class CleanRows:
    """Masks a row, or a batch of them. Its fingerprint follows the settings, the key and the models.

    `map` cannot drop rows, so with filters it adds `filter_reason`, which is "" for a row to keep.
    """

    def __init__(
        self, settings: Settings | None = None, *, text_field: str = "text", subject_field: str = "id"
    ) -> None:
        self._embedded, self._text_field, self._subject_field = Embedded(settings), text_field, subject_field

    def __call__(self, rows: Mapping[str, Any]) -> dict[str, Any]:
        if self._text_field not in rows:
            raise InputError(f"the data set has no column {self._text_field!r}; name the right one with text_field=")
        texts, subjects = rows[self._text_field], rows.get(self._subject_field)
        if texts is None or isinstance(texts, str):
            text, reason = self._clean(texts, subjects)
        elif isinstance(texts, list):
            cleaned = list(map(self._clean, texts, [None] * len(texts) if subjects is None else subjects))
            text, reason = [each[0] for each in cleaned], [each[1] for each in cleaned]
        else:
            raise InputError(f"the column {self._text_field!r} holds {type(texts).__name__}, not text")
        return {self._text_field: text} | ({"filter_reason": reason} if self._embedded.settings.filters else {})

    def _clean(self, text: str | None, subject: object) -> tuple[Any, Any]:
        # Not None for a kept row: `map` would take a column that starts with nothing but None for one of that type.
        if text is None:
            return None, ""
        cleaned = self._embedded.clean(text, subject)
        return cleaned.texts[0], cleaned.drop.filter if cleaned.drop else ""
