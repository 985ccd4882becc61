"""Presidio's entity names, and which of our spans each stands for."""

from collections.abc import Collection, Sequence
from typing import Final, NamedTuple

from inkveil.labels import ALL_LABELS
from inkveil.span import Span


class Entity(NamedTuple):
    """With `subtypes`, it is one kind among others under its label. `rules_only` is for a form that says it all."""

    labels: tuple[str, ...]
    subtypes: tuple[str | None, ...] = ()
    rules_only: bool = False


def _national(*subtypes: str | None) -> Entity:
    return Entity(("NATIONAL_ID",), subtypes)


def _personal(subtype: str | None) -> Entity:
    return Entity(("PERSONAL_ID",), (subtype,))


# The first label is the entity's own. The others are reported under it only if they are not asked for themselves.
_BY_FORM = {
    "LOCATION": Entity(("LOCATION", "ADDRESS")),
    "DATE_TIME": Entity(("DATE", "BIRTH_DATE", "AGE")),
    "NRP": Entity(("DEMOGRAPHIC",)),
    "ORGANIZATION": Entity(("ORG",)),
    "EMAIL_ADDRESS": Entity(("EMAIL",)),
    "PHONE_NUMBER": Entity(("PHONE",)),
    "CREDIT_CARD": Entity(("CARD",)),
    "IBAN_CODE": Entity(("IBAN",)),
    "IP_ADDRESS": Entity(("IP",), ("ipv4", "ipv6", None)),
    "MAC_ADDRESS": Entity(("IP",), ("mac",), rules_only=True),
    "CRYPTO": Entity(("ACCOUNT",), ("wallet",), rules_only=True),
    "US_SSN": _national("us_ssn"),
    "US_ITIN": _national("us_itin"),
    "UK_NHS": _national("uk_nhs"),
    "UK_NINO": _national("uk_nino"),
    "ES_NIF": _national("es_dni"),
    "ES_NIE": _national("es_nie"),
    "IT_FISCAL_CODE": _national("it_codice_fiscale"),
    "DE_TAX_ID": _national("de_tax_id"),
    "DE_SOCIAL_SECURITY": _national("de_pension"),
}
# We know the kind of paper from the cue beside it, but not its country.
_BY_CUE = {
    "US_BANK_NUMBER": Entity(("ACCOUNT",), ("bank_account", "bank_code")),
    **dict.fromkeys(("US_PASSPORT", "UK_PASSPORT", "DE_PASSPORT", "ES_PASSPORT", "IT_PASSPORT"), _national("passport")),
    **dict.fromkeys(("DE_ID_CARD", "IT_IDENTITY_CARD"), _national(None)),
    **dict.fromkeys(("DE_TAX_NUMBER", "IT_VAT_CODE"), _national("tax_id")),
    **dict.fromkeys(
        (
            "US_DRIVER_LICENSE",
            "UK_DRIVING_LICENCE",
            "DE_FUEHRERSCHEIN",
            "IT_DRIVER_LICENSE",
            "MEDICAL_LICENSE",
            "US_NPI",
        ),
        _personal("licence"),
    ),
    **dict.fromkeys(("UK_VEHICLE_REGISTRATION", "DE_KFZ"), _personal("plate")),
    **dict.fromkeys(("US_MBI", "DE_HEALTH_INSURANCE"), _personal(None)),
}
ENTITIES: Final = _BY_FORM | _BY_CUE
# Presidio's other names. An error may repeat these, since they are nobody's text.
UNSUPPORTED: Final = ("UK_POSTCODE", "DE_PLZ", "DE_VAT_ID", "DE_HANDELSREGISTER", "DE_LANR", "DE_BSNR")

_ALSO_BY_DEFAULT = frozenset({"LOCATION", "DATE", "DEMOGRAPHIC", "URL"})
# The names that Presidio's stock recognisers for a language would give these papers.
_NAMES_BY_LANGUAGE = {
    "en": ("US_BANK_NUMBER", "US_PASSPORT", "US_DRIVER_LICENSE"),
    "it": ("IT_PASSPORT", "IT_DRIVER_LICENSE"),
}
_RENAMED = frozenset({"DATE", "DEMOGRAPHIC", "ORG", "EMAIL", "PHONE", "CARD", "IBAN", "IP"})
# Forms that can be nothing else. Any other number may be of the kind that was asked for, so it is reported as that.
_UNMISTAKABLE = frozenset({"mac", "wallet", "it_codice_fiscale", "es_dni", "es_nie", "de_pension", "fr_nir", "ch_ahv"})


def supported(policy_labels: Collection[str]) -> list[str]:
    """Presidio's names, and our own labels where it has none."""
    return list(dict.fromkeys([*(each for each in (*ALL_LABELS, *policy_labels) if each not in _RENAMED), *ENTITIES]))


def _entity(name: str) -> Entity:
    return ENTITIES.get(name) or Entity((name,))


class Naming:
    """What to look for, given the entities that a request names, and what to call it. None asks for the usual ones."""

    def __init__(self, names: Sequence[str] | None, policy_labels: frozenset[str], language: str) -> None:
        self._is_asked = names is not None
        usual = (*_BY_FORM, *_NAMES_BY_LANGUAGE.get(language, ()), "ADDRESS", "AGE")
        self._entities = {name: _entity(name) for name in (usual if names is None else names)}
        asked = self._entities.values() if self._is_asked else ()
        labels = frozenset(label for entity in asked if not entity.rules_only for label in entity.labels)
        self.labels = labels if self._is_asked else policy_labels | _ALSO_BY_DEFAULT
        # Looked for apart, lest another value under their label swallow one that is wanted, and be left out with it.
        self.rule_labels = frozenset(entity.labels[0] for entity in asked if entity.rules_only) - labels

    def name_of(self, span: Span) -> str | None:
        related = {name: entity for name, entity in self._entities.items() if span.label in entity.labels}
        if exact := [name for name, entity in related.items() if span.subtype in entity.subtypes]:
            return exact[0]
        if whole := [name for name, entity in related.items() if not entity.subtypes]:
            return span.label if span.label in whole else whole[0]
        # A label that was trained into a model is found even if it was not asked for.
        if not self._is_asked or not related:
            return "IP_ADDRESS" if span.label == "IP" else span.label
        if span.validated and span.subtype in _UNMISTAKABLE:
            return None
        return next((name for name, entity in related.items() if not entity.rules_only), None)
