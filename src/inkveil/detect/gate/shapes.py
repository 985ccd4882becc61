"""Tagger spans whose form rules their label out."""

import re

from inkveil.span import Span

_NUMBERS = frozenset({"PHONE", "IBAN", "CARD", "ACCOUNT", "NATIONAL_ID", "PERSONAL_ID"})
_NETWORK_ADDRESS = re.compile(
    r"\d(?:\W{1,3}\d{1,3}){3}|::|[\da-f]{2}(?:[:.-][\da-f]{2,4}){2,}\b|[\da-f]{12}", re.IGNORECASE
)
_NOBODYS_ADDRESS = re.compile(r"(?:127\.0\.0\.1|0\.0\.0\.0|255\.255\.\d+\.\d+)(?::\d+)?")
_SURE = 0.9
_DIGIT = re.compile(r"\d")


def cannot_be(text: str, span: Span) -> bool:
    """Only what could be no other personal value either, since taggers confuse one kind of number with another."""
    value = text[span.start : span.end]
    if span.label == "IP":
        if _NOBODYS_ADDRESS.fullmatch(value):
            return True
        return not _NETWORK_ADDRESS.search(value) and (len(_DIGIT.findall(value)) < 7 or not value.isalnum())
    if span.label in _NUMBERS:
        is_plain_word = value.isalpha() and not value.isupper()
        return (is_plain_word or len(value) < 3) and span.score < _SURE
    return False
