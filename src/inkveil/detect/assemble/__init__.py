"""Stage 4: grow each hit to the whole value, and find its other mentions."""

from inkveil.detect.assemble.addresses import grow_address, join_addresses
from inkveil.detect.assemble.hints import Hints
from inkveil.detect.assemble.identifiers import grow_date, grow_identifier
from inkveil.detect.assemble.names import grow_name, join_names
from inkveil.labels import IDENTIFIER_LABELS
from inkveil.span import Span


def assemble(text: str, spans: list[Span], hints: Hints) -> list[Span]:
    """`spans` are one tagger's, in order. Rules match whole values by themselves."""
    grown: list[Span] = []
    for span in spans:
        if span.label == "PERSON":
            if name := grow_name(text, span, hints):
                joined = grown and join_names(text, grown[-1], name)
                grown[len(grown) - bool(joined) :] = [joined or name]
        elif span.label == "ADDRESS":
            address = grow_address(text, span, hints)
            joined = grown and join_addresses(text, grown[-1], address)
            grown[len(grown) - bool(joined) :] = [joined or address]
        elif span.label == "BIRTH_DATE":
            grown.append(grow_date(text, span))
        else:
            grown.append(grow_identifier(text, span, hints) if span.label in IDENTIFIER_LABELS else span)
    return grown
