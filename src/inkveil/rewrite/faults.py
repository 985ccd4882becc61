"""Tell a rewrite from a reply that is something else."""

import re
from collections import Counter
from collections.abc import Sequence

from inkveil.replace.spelling import WORD
from inkveil.rewrite.model import Reply
from inkveil.rewrite.pieces import rejoin
from inkveil.span import Span

# Only names the fault: most refusals, in any language, also fail for losing the words of the text.
_REFUSAL = re.compile(
    r"\b(?:sorry|as an ai|i (?:can ?not|can['’]t|won['’]t|apologi[sz]e)|i(?: am|['’]m) (?:unable|not able)"
    r"|tut mir leid|ich kann \w* ?nicht|désolée?|je ne peux pas|mi dispiace|non posso|lo siento|no puedo)\b",
    re.IGNORECASE,
)
_LEAST_KEPT = 0.6
_SPARE_WORDS = 5


def fault_of(reply: Reply, piece: str, spans: Sequence[Span]) -> str | None:
    """Why `reply` is no rewrite of `piece`, whose detected values are `spans`. None if it is one."""
    if reply.refused or (_REFUSAL.search(reply.text) and not _REFUSAL.search(piece)):
        return "refused"
    if reply.cut_off:
        return "cut off"
    written = WORD.findall(reply.text.casefold())
    if not written:
        return "empty"
    # A capitalised word may be a name that only the model saw.
    rest = WORD.findall(rejoin(piece, [(span.start, span.end) for span in spans], " " * len(spans)))
    plain = Counter(word.casefold() for word in rest if word.islower())
    lost_words = (plain & Counter(written)).total() < int(_LEAST_KEPT * plain.total())
    if lost_words or not len(rest) / 3 <= len(written) <= 1.5 * len(WORD.findall(piece)) + _SPARE_WORDS:
        return "unfaithful"
    return None
