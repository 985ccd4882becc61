import re
from functools import cache

import pytest

from inkveil import Anonymizer, Span
from inkveil.replace.keys import Secret

KEY = "correct horse battery staple"


@cache
def stretched_once(passphrase, salt, stretch=Secret.stretched):
    return stretch(Secret(passphrase), salt)


@pytest.fixture(scope="module", autouse=True)
def _quick_keys():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("INKVEIL_KEY", raising=False)
        patch.setattr(Secret, "stretched", lambda secret, salt: stretched_once(secret._passphrase, salt))
        yield


class Marked(Anonymizer):
    """Takes its spans from marks such as «PERSON:Ada Roth», so that no test depends on detection."""

    def __init__(self, operator="placeholder", key=KEY, **settings):
        super().__init__(tier="rules", operator=operator, key=key, **settings)

    def mask(self, marked, lang=None, **options):
        text, spans = "", []
        for before, label, value in re.findall(r"(.*?)(?:«(\w+):(.*?)»|\Z)", marked, re.DOTALL):
            text += before
            if label:
                spans.append(Span(len(text), len(text) + len(value), label))
                text += value
        return self.replace([(text, spans)], lang, **options)[0]

    def each(self, label, *values, lang=None, **options):
        """The stand-ins of these values, in one document."""
        return self.mask("¦".join(f"«{label}:{value}»" for value in values), lang, **options).split("¦")


@pytest.fixture(scope="session")
def marked():
    return Marked
