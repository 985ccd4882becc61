"""A filter for `logging` that masks messages, arguments, tracebacks and extra fields."""

import logging
import threading
from collections.abc import Iterable

from inkveil.anonymizer import Anonymizer
from inkveil.replace.chat import detect_together

__all__ = ["MaskingFilter"]

WITHHELD = "[inkveil withheld this record, because it could not be masked]"
_STANDARD_FIELDS = frozenset(vars(logging.makeLogRecord({}))) | {"message", "asctime"}
_MARK = "_inkveil_masked"


class MaskingFilter(logging.Filter):
    """Add it to a handler: a logger's filters do not see the records of its children.

    The record is changed in place, so handlers that come later get it masked, too. The default tier is `fast`.
    """

    def __init__(self, anonymizer: Anonymizer | None = None) -> None:
        super().__init__()
        self._anonymizer = anonymizer or Anonymizer(tier="fast", threads=1)
        self._busy = threading.local()

    def filter(self, record: logging.LogRecord) -> bool:
        if getattr(self._busy, "now", False):  # logged by something that masking called
            return False
        if getattr(record, _MARK, False):
            return True
        self._busy.now = True
        extras = [name for name in vars(record) if name not in _STANDARD_FIELDS]
        try:
            self._mask(record, extras)
        except Exception:
            # Left to `logging`, the error would be printed together with the message and its arguments.
            vars(record).update(dict.fromkeys(extras, WITHHELD), msg=WITHHELD, exc_text=None, stack_info=None)
        finally:
            self._busy.now = False
        vars(record).update({_MARK: True}, args=(), exc_info=None, message=record.msg)
        return True

    def _mask(self, record: logging.LogRecord, extras: Iterable[str]) -> None:
        if record.exc_info and not record.exc_text:
            record.exc_text = logging.Formatter().formatException(record.exc_info)
        # Message and arguments are read together, because the message holds the cues.
        record.msg = record.getMessage()
        fields = {name: getattr(record, name) for name in ("msg", "exc_text", "stack_info", *extras)}
        texts = {name: str(value) for name, value in fields.items() if not (value is None or isinstance(value, bool))}
        cued = [(text, "" if name in _STANDARD_FIELDS else name) for name, text in texts.items()]
        spans = detect_together(cued, self._anonymizer.detect)
        masked = self._anonymizer.replace(zip(texts.values(), spans, strict=True))
        for (name, old), new in zip(texts.items(), masked, strict=True):
            if new != old:
                setattr(record, name, new)
