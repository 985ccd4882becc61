"""Under which label a model's own labels reach the output."""

import hashlib
import re
import unicodedata
from functools import cache

from inkveil.evaluate.label_maps import ready_maps, source_map
from inkveil.labels import ALL_LABELS

UNSURE = "?"  # marks a span from which a tagger learns nothing
_MORE = {
    "PERSON": "FULL_NAME GIVEN_NAME FAMILY_NAME PERSON_NAME",
    "PHONE": "TELEPHONE MOBILE",
    "EMAIL": "E_MAIL",
    "BIRTH_DATE": "DOB BIRTHDAY",
    "ORG": "ORGANISATION",
}


def output_label(label: str, source: str = "") -> str:
    """Ours where `label` is a usual name for it, such as PER; otherwise `label`, spelt as a policy requires."""
    spelt = _spelt(label)
    return (source_map(source) or {}).get(label) or _aliases().get(spelt.replace("_", ""), spelt)


def _spelt(label: str) -> str:
    letters = "".join(c for c in unicodedata.normalize("NFKD", label.upper()) if not unicodedata.combining(c))
    spelt = re.sub(r"[^A-Z0-9]+", "_", letters).strip("_") or hashlib.sha256(label.encode()).hexdigest()[:6].upper()
    return spelt if spelt[0].isalpha() and spelt != "O" else f"LABEL_{spelt}"


@cache
def _aliases() -> dict[str, str]:
    pairs = [(name, ours) for ours, names in _MORE.items() for name in names.split()]
    pairs += [(name, ours) for types in ready_maps().values() for name, ours in types.items() if ours in ALL_LABELS]
    pairs += [(label, label) for label in ALL_LABELS]
    return {_spelt(name).replace("_", ""): ours for name, ours in pairs}
