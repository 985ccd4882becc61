"""Name the kind of a miss or a false alarm, so that a report says what to fix."""

from functools import cache
from importlib import import_module
from types import ModuleType

from stdnum import luhn

_ID_TYPES = frozenset({"NATIONAL_ID", "PERSONAL_ID", "ACCOUNT", "CARD", "IBAN", "CODE"})
_CHECKED_IDS = ("iban", "ch.ssn", "de.idnr", "es.dni", "es.nie", "fr.nir", "gb.nhs", "it.codicefiscale")
_LONGEST_ID = 48
_PLAIN_KINDS = {
    "EMAIL": "e-mail address",
    "PHONE": "phone number",
    "BIRTH_DATE": "date",
    "DATE": "date",
    "USERNAME": "user name",
    "IP": "network address",
    "URL": "network address",
    "SECRET": "secret",
    "LOCATION": "place",
    "ORG": "organisation",
}

OVERREACH = "span too wide"


def kind_of(value: str, type_name: str, *, partly_masked: bool = False) -> str:
    """`type_name` is inkveil's label where one is known; otherwise the shape of the value decides."""
    if type_name == "PERSON":
        return "part of a name" if partly_masked else "lone name" if len(value.split()) == 1 else "full name"
    if type_name == "ADDRESS":
        # A whole address names a town too, after a comma or a line break.
        return "address" if not partly_masked and any(sign in value for sign in ",\n") else "address fragment"
    if type_name == "AGE":
        return "bare age" if value.strip().isdigit() else "age with its unit"
    if type_name in _PLAIN_KINDS:
        return _PLAIN_KINDS[type_name]
    if type_name in _ID_TYPES or (sum(map(str.isdigit, value)) >= 4 and len(value.split()) == 1):
        if partly_masked:
            return "part of an ID"
        return "ID with checksum" if _has_checksum(value) else "ID without checksum"
    return "other"


@cache
def _validators() -> list[ModuleType]:
    return [import_module(f"stdnum.{name}") for name in _CHECKED_IDS]


def _has_checksum(value: str) -> bool:
    if len(value) > _LONGEST_ID or sum(map(str.isdigit, value)) < 5:
        return False
    compact = "".join(filter(str.isalnum, value))
    if compact.isdigit() and 13 <= len(compact) <= 19 and luhn.is_valid(compact):
        return True
    return len(compact) >= 9 and any(validator.is_valid(compact) for validator in _validators())
