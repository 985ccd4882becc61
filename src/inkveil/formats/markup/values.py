"""A value may be plain text, or hold something that needs its own reader: markup, JSON, a link or a file."""

import json
import re

from inkveil.formats.headings import kind_of
from inkveil.formats.markup import html, links, payloads, script
from inkveil.formats.markup.document import Document
from inkveil.formats.markup.passage import Passage
from inkveil.formats.segments import Place

# Deeper than this, a value is handed over as it stands.
_MOST_LAYERS = 32
_MARKUP = re.compile(r"</[A-Za-z][\w:.-]*+\s*+>|<br\s*+/?>|<[A-Za-z][\w:.-]*+\s++[\w:.-]++=")
_LINK = re.compile(r"(?:https?://|ftp://|file:/|\.{0,2}/)\S++")
_SCHEME = re.compile(r"(?:data:[\w/+.;= -]{0,200},|(?:mailto|tel|sms|callto|cid):\S++\Z)", re.IGNORECASE)


def read(
    document: Document,
    value: Passage,
    within: Place = (),
    cue: str = "",
    *,
    label: str | None = None,
    structural: bool = False,
) -> None:
    value = value.stripped()
    text = value.text
    if label or value.depth > _MOST_LAYERS:
        document.add(value, within, cue, label=label)
    elif _SCHEME.match(text):
        links.read(document, value, within, cue)
    elif _is_json(text):
        script.read(document, value, within, cue)
    elif _MARKUP.search(text):
        html.read(document, value, within, cue)
    elif not payloads.read(document, value, within, cue):
        is_link = _LINK.fullmatch(text) is not None
        document.add(value, within, cue, joined=is_link, structural=structural or is_link or _is_field_name(text))


def _is_field_name(text: str) -> bool:
    """As in `<field name="lastName">`, which a tagger may take for a name."""
    return text.isidentifier() and bool(kind_of(text))


def _is_json(text: str) -> bool:
    if not text.startswith(("{", "[")) or '"' not in text:
        return False
    try:
        json.loads(text, parse_int=str)
    except (ValueError, RecursionError):
        return False
    return True
