"""Markup often offers several names for a value, such as the heading above it and the cell before it."""

from inkveil.formats.headings import is_personal, kind_of

_LONGEST = 100


def likeliest(*names: str) -> str:
    """The first that says what kind of personal value follows, or else the first there is."""
    given = [name[:_LONGEST] for name in names if name]
    if len(given) < 2:
        return "".join(given)
    return next((name for name in given if is_personal(kind_of(name))), given[0])
