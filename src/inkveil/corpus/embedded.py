"""A cleaner for use inside another library, which copies it to its own processes."""

from functools import cached_property
from typing import Any

from inkveil.corpus.cleaner import Cleaned, Cleaner
from inkveil.corpus.settings import Settings


class Embedded:
    """Loads the models at once, so that a fault shows early. A copy leaves them behind and loads its own."""

    def __init__(self, settings: Settings | None) -> None:
        from inkveil import __version__

        self.settings = settings or Settings()
        # Only for the pickle, whose hash `datasets` takes for the result's: a new model must change it.
        self._version = (__version__, self._cleaner.fingerprint()["model"])

    @cached_property
    def _cleaner(self) -> Cleaner:
        return Cleaner(self.settings)

    def clean(self, text: str, subject: object, *, tagged: bool = False) -> Cleaned:
        return self._cleaner.clean([text], None if subject is None else str(subject), tagged=tagged)

    def __getstate__(self) -> dict[str, Any]:
        return {"settings": self.settings, "_version": self._version}

    def __repr__(self) -> str:
        return repr(self.settings)
