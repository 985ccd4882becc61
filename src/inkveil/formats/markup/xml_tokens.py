"""Split XML into its markup, with offsets, which no parser of the standard library gives for attributes."""

import re
from collections.abc import Iterator

from inkveil.errors import InputError
from inkveil.formats import limits

_NAME = r"(?:[^\W\d]|:)[\w:.\u00b7\u0300-\u036f-]*+"
ATTRIBUTE = re.compile(rf"""({_NAME})\s*+=\s*+("[^"]*+"|'[^']*+')""")
_TOKEN = re.compile(
    rf"""<(?:
        (?P<open>{_NAME})(?P<attributes>(?:\s*+{_NAME}\s*+=\s*+(?:"[^"]*+"|'[^']*+'))*+)\s*+(?P<empty>/?)>
      | /(?P<close>{_NAME})\s*+>
      | !--(?P<comment>.*?)-->
      | !\[CDATA\[(?P<cdata>.*?)\]\]>
      | \?(?P<target>{_NAME})(?P<instruction>.*?)\?>
      | !DOCTYPE(?P<doctype>(?:[^"'\[>]++|"[^"]*+"|'[^']*+'
            |\[(?:[^"'<\]]++|<!--.*?-->|<\?.*?\?>|<(?!!--|\?)|"[^"]*+"|'[^']*+')*+\])*+)>
    )""",
    re.VERBOSE | re.DOTALL,
)


def tokens(text: str) -> Iterator[re.Match[str]]:
    """All markup, in order. Several elements may follow one another at the top, as in logs and fragments."""
    open_tags: list[re.Match[str]] = []
    position = 0
    while (position := text.find("<", position)) >= 0:
        if not (token := _TOKEN.match(text, position)):
            raise _invalid(text, position, "a tag, comment or section is malformed or never closed")
        if token["open"] and not token["empty"]:
            open_tags.append(token)
            if len(open_tags) > limits.MOST_DEPTH:
                raise InputError(f"nests elements deeper than the limit of {limits.MOST_DEPTH:,}")
        elif token["close"] and (not open_tags or open_tags.pop()["open"] != token["close"]):
            raise _invalid(text, position, "an end tag does not match its start tag")
        yield token
        position = token.end()
    if open_tags:
        raise _invalid(text, open_tags[-1].start(), "an element is never closed")


def _invalid(text: str, position: int, cause: str) -> InputError:
    line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
    return InputError(f"is not valid XML: line {line}, column {column}: {cause}")
