"""The `fake` operator. What it draws for a key and a value is frozen: tests/replace/test_frozen.py pins it."""

from collections.abc import Sequence

from inkveil.replace.by_value import LONGEST
from inkveil.replace.document import Document, Mention
from inkveil.replace.fake import measures, numbers, online
from inkveil.replace.fake.issuer import Form, Issuer
from inkveil.replace.fake.national_ids import identifier
from inkveil.replace.fake.people import People
from inkveil.replace.fake.phones import phone
from inkveil.replace.fake.places import place
from inkveil.replace.one_way import date_of
from inkveil.replace.spelling import fold, legible
from inkveil.replace.store import Ledger


class Fakes:
    """Fakes the values of one document."""

    def __init__(self, key: bytes, ledger: Ledger, document: Document) -> None:
        self._document = document
        self._real = set(document.words)
        self._issuer = Issuer(key, ledger, self._real)
        # There are too few ages to keep them apart in a whole scope, and they are never restored.
        self._age_issuer = Issuer(key, Ledger(), self._real)
        self._people = People(self._issuer, ledger, document)
        # Values that another operator handles are real too.
        self._forms: dict[tuple[str, str], Form | None] = {}
        for mention in document.mentions:
            if mention.label != "PERSON" and (mention.label, mention.value) not in self._forms:
                form = self._forms[mention.label, mention.value] = self._form(mention)
                self._real.update((fold(mention.value), fold(form.identity) if form else ""))

    def stand_ins(self, mentions: Sequence[Mention]) -> list[str | None]:
        """None where there is no believable one."""
        distinct: dict[tuple[str, str], Mention] = {}
        for mention in mentions:
            distinct.setdefault((mention.label, mention.value), mention)
        # Initials and e-mail addresses follow the names, so those come first.
        found = {(each.label, each.value): self._stand_in(each) for each in sorted(distinct.values(), key=self._turn)}
        return [found[mention.label, mention.value] for mention in mentions]

    def _turn(self, mention: Mention) -> int:
        return self._people.has_initials(mention) if mention.label == "PERSON" else 2

    def _stand_in(self, mention: Mention) -> str | None:
        if mention.label == "PERSON":
            return self._people.stand_in(mention)
        form = self._forms[mention.label, mention.value]
        issuer = self._age_issuer if mention.label == "AGE" else self._issuer
        return form and issuer.issue(form, mention.label, mention.value, verbatim=mention.verbatim)

    def _form(self, mention: Mention) -> Form | None:
        label, written, language = mention.label, legible(mention.value), self._document.language
        if len(written) > LONGEST:
            return None
        match label:
            case "EMAIL":
                return online.email(written, language, self._people.name_for)
            case "USERNAME" if "/" not in written:  # else it is the whole link to a profile
                return online.username(written, language, self._people.name_for)
            case "URL" | "USERNAME":
                return online.url(written)
            case "IP":
                return online.network_address(written)
            case "PHONE":
                return phone(written, language)
            case "IBAN":
                return numbers.iban(written)
            case "CARD":
                return numbers.card(written)
            case "SECRET":
                return numbers.secret(written)
            case "NATIONAL_ID" | "PERSONAL_ID":
                return identifier(label, written, mention.span.subtype)
            case "ADDRESS" | "LOCATION" | "ORG":
                return place(label, written, language, self._issuer, self._real)
            case "BIRTH_DATE" | "DATE":
                day = date_of(mention, self._document)
                return measures.day(day) if day else None
            case "AGE":
                return measures.age(written)
            case "QUANTITY":
                return measures.quantity(written)
            case "DEMOGRAPHIC":
                return None
        return numbers.code(label, written)
