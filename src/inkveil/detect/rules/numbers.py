"""The one scan for digits. Each number is looked at once, and only by the rules that its shape leaves possible."""

import re

from inkveil.detect.rules import ages, amounts, banking, dates, network, phones
from inkveil.detect.rules.cued_values import cued_value, prefix_cue
from inkveil.detect.rules.cues import Cue, cues_after, cues_before
from inkveil.detect.rules.national_ids import compact, national_id
from inkveil.detect.rules.number_words import spoken_numbers
from inkveil.detect.rules.page import CUED, SHAPE, VALIDATED, Page, folded, found
from inkveil.span import Span

# Patterns over `Page.shape`. A token is a word with a digit in it, and its parts: "00-AA0/00".
_TOKEN_REST = r"[0aA]*+(?:[-_](?:[aA]*+0[0aA]*+|[aA]{1,4}+(?![aA]))|[./](?:A*+0[0aA]*+|A{1,2}+(?![aA])))*+"
_TOKEN = re.compile(_TOKEN_REST)
_TOKEN_START = re.compile(r"[aA]*+(?:[-_](?:A{1,8}+|[aA]{1,4}+)(?![aA0])|/A{1,4}+(?![aA0]))*+")  # read backwards
_NEXT_TOKEN = re.compile(
    rf"(?: ?\(|\) ?[-./]? ?| [-./] |[-/] | (?:A )?)(?=A{{0,4}}0)(?!00?:00|0+,00?(?!0)|0+[a-]a)({_TOKEN_REST})"
)
_OPENING = re.compile(r"\(?(?: ?\+\(?)?")  # read backwards
_CASE_NUMBER = re.compile(
    r"(?:\d{1,3} [A-Z][A-Za-z]{0,4} )?\d{1,6}[/:-](?:[a-z]{2}-)?\d{2,6}(?:[/-]\w{1,6}){0,3}(?![\w/])"
)
_PLATE = re.compile(r"[A-HJ-NP-TV-Z]{2}-\d{3}-[A-HJ-NP-TV-Z]{2}")
_LIST_GAP = re.compile(r"[\"'*]*(?:[,;/] ?| / |,? ([a-z]{1,6})\.? )[\"'*]*")
_MOST_DIGITS = 34
_LONGEST_TOKEN = 64


class NumberScan:
    """Finds the spans among one page's numbers. It remembers the last cue, for lists, and the cued values, for repeats."""

    def __init__(self, page: Page, labels: frozenset[str], without: frozenset[str]) -> None:
        self._page, self._labels, self._without = page, labels, without
        self._spans: list[Span] = []
        self._last_cued: tuple[Span, Cue] | None = None
        self._cued: dict[str, Span] = {}
        self._unexplained: list[tuple[int, int]] = []
        self._run_end = 0

    def run(self) -> list[Span]:
        shape = self._page.shape
        position = 0
        while (digit := shape.find("0", position)) >= 0:
            position = max(digit + 1, self._look_at(digit, position))
        if self._cued:
            self._add_repeats()
        self._add_spoken_numbers()
        return self._spans

    def _take(self, span: Span | None) -> int:
        if span is None:
            return 0
        self._spans.append(span)
        return span.end

    def _look_at(self, digit: int, floor: int) -> int:
        """Deal with the number whose first digit is at `digit`, and say where to go on."""
        page, shape = self._page, self._page.shape
        token = _TOKEN.match(shape, digit)
        end = token.end() if token else digit
        if end - digit > _LONGEST_TOKEN:
            return end
        before = shape[digit - 1] if digit else " "
        start = max(floor, page.behind(_TOKEN_START, digit, 32)) if before in "aA-_/" else digit
        if done := self._address_or_iban(start, digit, end):
            return done
        if (before not in "aA" or digit - start >= 3) and (date := dates.date_at(page, digit)):
            return self._date(*date, token_start=start, token_end=end)
        if start == digit and "QUANTITY" in self._labels and (done := self._take(amounts.quantity_at(page, digit))):
            return done
        if shape.startswith(":00", end) and end - start <= 2:
            return end + 3
        return self._value(start, digit, end)

    def _address_or_iban(self, start: int, digit: int, end: int) -> int:
        page, shape = self._page, self._page.shape
        if (end - digit >= 7 or shape.startswith("[.]", end)) and (done := self._take(network.ipv4_at(page, digit))):
            return done
        is_hex = shape.startswith(":", end) or shape.endswith(":", 0, start) or 14 <= end - start <= 22
        if is_hex and (done := self._take(network.hex_address_at(page, digit))):
            return done
        if shape.endswith(("AA", "aa", "Aa", " AA ", "AA-"), 0, digit) or (digit == 3 and shape.startswith("AA ")):
            return self._take(banking.iban_at(page, digit))
        return 0

    def _date(self, start: int, end: int, *, token_start: int, token_end: int) -> int:
        page = self._page
        cues = cues_before(page, start, 4) + self._inherited_cues(start, end)
        if dates.is_birth(page, start, end, cues):
            span = dates.birth_date(start, end)
            self._last_cued = span, Cue("birth", 0, False, False)
            self._take(span)
        elif cues and not cues[0].gap and (cues[0].numbered or cues[0].kind == "bank_code"):
            # A sort code or a customer number can look like a date.
            if token_end >= end and (cued := cued_value(page, token_start, token_end, cues[:1])):
                return self._take(cued[0])
        if "DATE" in self._labels:
            self._take(found(start, end, "DATE", None, SHAPE, "the form of a date"))
        return end

    def _value(self, start: int, digit: int, token_end: int) -> int:
        page, shape = self._page, self._page.shape
        if start == digit and shape.endswith(("(", "+", "+ "), 0, start):
            start = self._with_opening(start)
        if start < self._run_end:
            return self._fixed_layout(start) or self._whole(start, token_end, []) or token_end
        end = self._end_of_run(start, token_end)
        digits = shape.count("0", start, end)
        cues = cues_before(page, start, 3 if digits > 2 else 0)
        if shape[start] == "A":
            cues = cues + prefix_cue(page, start)
        if digits >= 4 and not (cues and not cues[0].gap):
            cues = self._inherited_cues(start, end) + cues + cues_after(page, end)
        if start == digit and (done := self._age_or_part_date(start, cues)):
            return done
        if "CODE" in self._labels and (done := self._case_number(start, cues)):
            return done
        if digits < 4 and not cues and end - start < 9:
            return end
        if digits >= 10 and (done := self._fixed_layout(start, end, cues)):
            return done
        if digits <= _MOST_DIGITS and (done := self._whole(start, end, cues)):
            return done
        if end == token_end or digits < 9:
            return end
        self._run_end = end
        return self._whole(start, token_end, cues) or token_end

    def _with_opening(self, digit: int) -> int:
        start = self._page.behind(_OPENING, digit, 4)
        if (
            self._page.shape[start] == "("
            and ") " not in (rest := self._page.shape[digit : digit + 8])
            and ")0" not in rest
            and ")-" not in rest
        ):
            return start + 1
        is_sum = self._page.shape.endswith(("0", "0 "), 0, start) and self._page.shape.startswith("+ ", start)
        return digit if is_sum else start

    def _end_of_run(self, start: int, end: int) -> int:
        """Where the groups end that may be one value with the token before them: "020 7946 0382"."""
        page, shape = self._page, self._page.shape
        ends = [end]
        while len(ends) <= _MOST_DIGITS and (following := _NEXT_TOKEN.match(shape, end)):
            group, group_end = following.span(1)
            if shape[end] == ")" and "(" not in shape[start:end]:
                break
            if "(" in shape[end:group] and not (shape.startswith((") 0", ")0", ")-0"), group_end)):
                break
            if group_end - group >= 6 and dates.NUMERIC_DATE.match(page.plain, group):
                break
            end = group_end
            ends.append(end)
        if len(ends) > 1 and end - ends[-2] <= 3 and shape.startswith((" a", " A"), end) and self._is_count(ends):
            return ends[-2]
        return end

    def _is_count(self, ends: list[int]) -> bool:
        """Whether the short last group starts something else, as in "… 0382 3 times" and "… 0382 12 May"."""
        word = self._page.words_after(ends[-1], 16)[:1]
        return not folded("numbers", "units").isdisjoint(word) or not folded("dates", "months").isdisjoint(word)

    def _inherited_cues(self, start: int, end: int) -> list[Cue]:
        """In "SSNs 1… and 2…" the second value has the cue of the first."""
        if not self._last_cued or start - self._last_cued[0].end > 12:
            return []
        last, cue = self._last_cued
        gap = _LIST_GAP.fullmatch(self._page.plain, last.end, start)
        if not gap or (gap[1] and gap[1] not in folded("cues", "conjunctions")) or (cue.kind == "birth" and not gap[1]):
            return []
        is_alike = abs((end - start) - (last.end - last.start)) <= 3 and self._page.column(start) is None
        return [cue._replace(gap=0)] if is_alike else []

    def _age_or_part_date(self, start: int, cues: list[Cue]) -> int:
        page = self._page
        if "AGE" in self._labels and (done := self._take(ages.age_at(page, start, cues))):
            return done
        if cues or page.shape.startswith("0000 ", start):
            if (not cues or cues[0].kind in ("birth", "holder")) and (
                span := dates.loose_birth_date(page, start, cues)
            ):
                if "DATE" in self._labels:
                    self._take(found(span.start, span.end, "DATE", None, CUED, span.reason))
                return self._take(span)
        if "DATE" in self._labels:
            self._take(dates.part_date(page, start))
        return 0

    def _case_number(self, start: int, cues: list[Cue]) -> int:
        page = self._page
        match = _CASE_NUMBER.match(page.text, start)
        cued = any(cue.kind == "case" and cue.gap <= 1 and (cue.numbered or match) for cue in cues)
        if match and (cued or re.fullmatch(r"\d{4,5}/\d\d|\d+ [A-Z]\w* \d+/\d\d", match[0])):
            return self._take(found(*match.span(), "CODE", None, CUED if cued else SHAPE, "a case number"))
        token = _TOKEN.match(page.shape, start)
        if cued and token and token.end() - start >= 3:
            self._take(found(start, token.end(), "CODE", None, CUED, "a case number"))
        return 0

    def _fixed_layout(self, start: int, run_end: int = 0, cues: list[Cue] | None = None) -> int:
        """A card or phone number that stands among other numbers. One that fills its run is left to `_whole`."""
        card = banking.card_at(self._page, start)
        end = card.end if card else phones.fixed_phone_at(self._page, start)
        if not end or end == run_end:
            return 0
        if cues and end < run_end and not (card and card.validated):
            # The cue may be for the whole run, as with a mistyped account number in groups of four.
            if card and (done := self._whole(start, run_end, cues)):
                return done
        return self._take(card or phones.phone(start, end))

    def _whole(self, start: int, end: int, cues: list[Cue]) -> int:
        """Try `start:end` as one value: by its checksum, by its cue, and by its layout."""
        page = self._page
        digits = page.shape.count("0", start, end)
        cued = cued_value(page, start, end, cues) if cues else None
        label = cued[0].label if cued else None
        span = None
        if "NATIONAL_ID" in self._labels and (digits > 5 or end - start > 5):
            span = national_id(page, start, end, digits, cued=label == "NATIONAL_ID", without=self._without)
            # A check that one number in ten passes does not outweigh a cue for something else.
            if (
                span
                and cued
                and label != "NATIONAL_ID"
                and not cued[1].gap
                and page.words[span.start : span.end].isspace()
            ):
                span = None
        if not span and 13 <= digits <= 19:
            span = self._card(start, end, label)
        if cued:
            self._last_cued = cued
            if cued[0].end - cued[0].start >= 6:
                self._cued[compact(page.text[cued[0].start : cued[0].end])] = cued[0]
            if not span or cued[0].start < span.start or cued[0].end > span.end:
                return max(self._take(span), self._take(cued[0]))
        if not span and digits >= 8 and "PHONE" in self._labels and not amounts.is_amount(page, start, end):
            span = (
                phones.phone(start, end)
                if phones.fixed_phone_at(page, start) == end
                else phones.uncued_phone(page, start, end)
            )
        if not span and digits == 3 and _PLATE.fullmatch(page.text, start, end):
            span = found(start, end, "PERSONAL_ID", "plate", SHAPE, "the layout of a number plate")
        if not span and end - start >= 6:
            self._unexplained.append((start, end))
        return self._take(span)

    def _card(self, start: int, end: int, cued_label: str | None) -> Span | None:
        if cued_label is None:
            card = banking.card_at(self._page, start)
            return card if card and card.end == end else None
        digits = compact(self._page.text[start:end])
        if cued_label == "CARD" and digits.isdigit() and banking.is_card(digits):
            return found(start, end, "CARD", None, VALIDATED, "a card number that passes its check")
        return None

    def _add_repeats(self) -> None:
        for start, end in self._unexplained:
            if first := self._cued.get(compact(self._page.text[start:end])):
                self._take(found(start, end, first.label, first.subtype, CUED, "repeats a value that has a cue"))

    def _add_spoken_numbers(self) -> None:
        for start, end, count in spoken_numbers(self._page):
            # The rules for cued values count digits, so they are shown as many as were spoken.
            cued = cued_value(Page("5" * count), 0, count, cues_before(self._page, start))
            if cued:
                self._take(found(start, end, cued[0].label, cued[0].subtype, CUED, cued[0].reason))
            elif count >= 9 and "one two three four" not in self._page.words[start:end]:
                self._take(found(start, end, "PHONE", None, SHAPE, "a long number that is read out"))
