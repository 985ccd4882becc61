"""The kinds of personal data, and which of them each built-in policy hides."""

from typing import Final

DEFAULT_LABELS: Final = (
    "PERSON",
    "ADDRESS",
    "EMAIL",
    "PHONE",
    "IBAN",
    "CARD",
    "ACCOUNT",
    "NATIONAL_ID",
    "PERSONAL_ID",
    "BIRTH_DATE",
    "AGE",
    "USERNAME",
    "IP",
    "SECRET",
)
CONTEXT_LABELS: Final = ("LOCATION", "ORG", "DATE", "URL", "DEMOGRAPHIC", "CODE", "QUANTITY")
ALL_LABELS: Final = DEFAULT_LABELS + CONTEXT_LABELS

# Values that are mostly digits, which taggers confuse with one another; and all values that are codes, not words.
NUMBER_LABELS: Final = frozenset({"PHONE", "IBAN", "CARD", "ACCOUNT", "NATIONAL_ID", "PERSONAL_ID"})
IDENTIFIER_LABELS: Final = NUMBER_LABELS | {"EMAIL", "USERNAME", "IP", "SECRET"}

# The class of a word piece that belongs to no span.
OUTSIDE: Final = "O"
