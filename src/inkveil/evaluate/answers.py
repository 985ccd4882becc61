"""What the views compare: the right answer for a document, and a system's output."""

import re
from dataclasses import dataclass, field

from inkveil.evaluate.document import Annotation, Document
from inkveil.evaluate.ranges import Ranges, count_letters

# A name's leading title or article tells nothing about the person, so leaving it is no leak.
_TITLES = "Mr Mrs Ms Miss Sir Dr Prof Herr Frau Mme Mlle MM Me Sr Sra Dra El el La la"
_LEADING_TITLES = re.compile(rf"(?:(?:M\.|(?:{_TITLES.replace(' ', '|')})\.?)\s+)+")


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    type: str
    in_scope: bool
    direct: bool
    annotation: Annotation
    after_title: int


def after_title(text: str, span: Annotation) -> int:
    return match.end() if (match := _LEADING_TITLES.match(text, span.start, span.end)) else span.start


class Gold:
    """A document's annotations under the scope, with what every system's run on it needs."""

    def __init__(self, document: Document, mentions: list[Mention], *, recall_only: bool) -> None:
        self.document, self.text = document, document.text
        self.mentions, self.recall_only = mentions, recall_only
        self.wanted = [mention for mention in mentions if mention.in_scope]
        self.annotated = Ranges([(mention.start, mention.end) for mention in mentions])
        self.personal = Ranges([(mention.after_title, mention.end) for mention in self.wanted])
        self.personal_letters = count_letters(self.text, self.personal)
        others = [(mention.after_title, mention.end) for mention in mentions if not mention.in_scope]
        self.out_of_scope = Ranges(self.personal.outside(others))
        self.out_of_scope_letters = count_letters(self.text, self.out_of_scope)


@dataclass(slots=True)
class Mark:
    """A predicted span. One whose label the map does not list still masks, but is no token or span of any type."""

    start: int
    end: int
    type: str
    listed: bool
    annotation: Annotation


@dataclass(slots=True)
class Output:
    marks: list[Mark]
    masked: Ranges = field(repr=False)
