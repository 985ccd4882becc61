"""Divide a text into sentences, the unit that filters score and cut."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence

from inkveil.corpus.filters.verdict import Range, Tag

_BREAKS = "\n\r\v\f\x85\u2028\u2029"
_END = re.compile(
    rf"""(?P<stop>(?<![.!?…])[.!?…]++)["'”“’»«)\]]*+[^\S{_BREAKS}]++(?=\S)
       | (?<![。！？])[。！？]++[」』”）]*+[^\S{_BREAKS}]*+(?=\S)
       | (?P<line>[{_BREAKS}])""",
    re.VERBOSE,
)
# Initials, ordinals and titles, whose full stop ends no sentence.
_ABBREVIATION = re.compile(
    r"(?<![\w'’])(?:[^\W\d_]|\d\d?|Mrs?|Ms|Dra?|Prof|St|Sra?|Mme|Mlle|Sig|Dott|Nr|vs|cf|bzw|ca|vgl|Fig|approx)\Z"
)


def sentences(text: str) -> list[Range]:
    """Every character but white space is in exactly one range. A line break always ends a sentence.

    A range holds the spaces after its sentence, and a whole line holds its break, so that a cut leaves no gap.
    """
    found = []
    start = line_start = 0
    for match in _END.finditer(text):
        end = match.end()
        if match["line"]:
            if text[end - 1 : end + 1] == "\r\n":
                continue
            before_break = end - 1 - (text[max(end - 2, 0) : end] == "\r\n")
            found.append((start, end if start == line_start else before_break))
            start = line_start = end
        elif match["stop"] != "." or not _ABBREVIATION.search(text, max(start, match.start() - 6), match.start()):
            found.append((start, end))
            start = end
    found.append((start, len(text)))
    return [(start, end) for start, end in found if text[start:end].strip()]


def sentences_holding(text: str, places: Sequence[Range]) -> list[Tag]:
    """The sentences that any of `places` reaches into, each scored with how many do."""
    if not places:
        return []
    ranges = sentences(text)
    counts = Counter(overlapped(ranges, places))
    return [(*ranges[index], float(counts[index])) for index in sorted(counts)]


def overlapped(ranges: Sequence[Range], places: Iterable[Range]) -> list[int]:
    """For each place in turn, the indices of the sorted, disjoint `ranges` that it shares a character with."""
    starts, ends = [start for start, _ in ranges], [end for _, end in ranges]
    return [index for start, end in places for index in range(bisect_right(ends, start), bisect_left(starts, end))]
