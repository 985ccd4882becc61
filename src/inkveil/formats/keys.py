"""Keys in nested data: the cue that they give a value, and keeping them apart once they are masked."""

from functools import lru_cache

from inkveil.formats.headings import is_personal, is_vague, kind_of

_OWNERS = ("holder", "record", "username_hint")


@lru_cache(maxsize=4096)
def cue_of(parent: str, key: str) -> str:
    key = _singular(key)
    if not parent or (kind_of(key) not in ("", "time") and not is_vague(key)):
        return key
    parent = _singular(parent)
    if key.isdecimal():  # pandas numbers the values of a column so
        return parent
    above = kind_of(parent)
    if is_vague(key):
        for cue in (f"{key} {parent}", f"{parent} {key}") if above == "name" else (f"{parent} {key}",):
            if kind_of(cue):
                return cue
    if kind_of(key) == "time" and above != "birth":
        return key
    # As "home" under "phone". The fields of a customer or an account are not all names or account numbers.
    if above in ("phone", "email", "birth") or (is_vague(key) and is_personal(above) and above not in _OWNERS):
        return parent
    return f"{parent} {key}" if above in ("thing", "product") and is_vague(key) else key


def _singular(key: str) -> str:
    return next((form for form in (key, key.removesuffix("s"), key.removesuffix("es")) if kind_of(form)), key)
