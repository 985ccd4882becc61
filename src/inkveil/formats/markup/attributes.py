"""What the value of an attribute is, in HTML and XML alike."""

import re

from inkveil.formats.headings import is_personal, kind_of
from inkveil.formats.markup import css, html, links, script, values, vocabulary
from inkveil.formats.markup.document import Document
from inkveil.formats.markup.passage import Passage
from inkveil.formats.segments import Place

_LINKS = frozenset({"href", "src", "action", "formaction", "poster", "background", "longdesc", "usemap", "ping"})
_NAMES = frozenset({"id", "class", "for", "headers", "list", "form", "download", "aria-labelledby", "aria-describedby"})
_NO_CUE = frozenset({"alt", "title", "aria-label", "placeholder", "label", "summary"})
_CANDIDATE = re.compile(r"[^\s,]\S*[^\s,]|[^\s,]")


def read(document: Document, name: str, value: Passage, within: Place, cue: str, *, drawn: bool) -> None:
    """`name` is in lower case, without its prefix."""
    if not value.text or vocabulary.is_machine_value(name, value.text, drawn=drawn):
        return
    if name in ("href", "src") or (drawn and name in _LINKS):
        links.read(document, value, within)
    elif not drawn:
        values.read(document, value, within, cue, structural=_is_setting(value.text, cue))
    elif name in ("srcset", "imagesrcset"):
        for candidate in _CANDIDATE.finditer(value.text):
            links.read(document, value.part(*candidate.span()), within)
    elif name == "style" or value.text.startswith("url("):
        css.read(document, value, within)
    elif name == "srcdoc":
        html.read(document, value, within)
    elif name.startswith("on"):
        script.read(document, value, within)
    elif name in _NAMES or name == "name":
        document.add(value, within, joined=True, structural=True)
    else:
        cue = "" if name in _NO_CUE else cue
        values.read(document, value, within, cue, structural=bool(cue) and _is_setting(value.text, cue))


def _is_setting(text: str, cue: str) -> bool:
    """One word that is not written like a name, in an attribute that is not known to be personal."""
    kind = kind_of(cue)
    return (kind == "name" or not is_personal(kind)) and " " not in text and not (text.isalpha() and text.istitle())
