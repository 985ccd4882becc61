"""Invented values for every kind of slot."""

import re
from collections.abc import Callable
from functools import cache
from random import Random
from string import ascii_letters, ascii_lowercase, digits

from inkveil.errors import InputError, describe_unknown
from inkveil.train.synth.dates import BIRTH_YEARS, draw_date
from inkveil.train.synth.identifiers import draw_card, draw_code, draw_iban, draw_national_id
from inkveil.train.synth.names import Person, draw_person
from inkveil.train.synth.patterns import Table, draw_characters, expand, faker_list, load_tables
from inkveil.train.synth.people import NAME_FORMS
from inkveil.train.synth.phones import draw_phone
from inkveil.train.synth.places import PLACE_KINDS, Places, draw_country
from inkveil.train.synth.slots import SLOT_LABELS
from inkveil.train.synth.spelling import slug

_ALPHABETS = {
    "hex": "0123456789abcdef",
    "HEX": "0123456789ABCDEF",
    "alnum": ascii_letters + digits,
    "lower": ascii_lowercase + digits,
    "base": ascii_letters + digits + "-_",
    "any": ascii_letters + digits * 2 + "!#$%&*+?@_^()" * 2,
}
# Keys such as <hex32> and <n1_99> carry their own argument.
_RANDOM_RUN = re.compile(rf"({'|'.join(_ALPHABETS)}|n)(\d+)(?:_(\d+))?")


@cache
def vocabulary(lang: str) -> Table:
    tables = load_tables("words")
    if lang == "any" or lang not in tables:
        raise InputError(describe_unknown("language", lang, [name for name in tables if name != "any"]))
    return tables["any"] | tables[lang]


class Values:
    """Draws values as they would be written in a text in `lang`."""

    def __init__(self, lang: str, rng: Random) -> None:
        self._lang = lang
        self._rng = rng
        vocabulary(lang)  # Refuses an unknown language now, not at the first draw.

    def draw(self, kind: str) -> str:
        """Draw a fresh value for a slot kind such as `name` or `city`."""
        if kind not in SLOT_LABELS:
            raise InputError(describe_unknown("slot", kind, SLOT_LABELS))
        return Subject(self._lang, self._rng).draw(kind)


class Subject:
    """One invented person in one country, whose values agree with each other."""

    def __init__(self, lang: str, rng: Random, gender: str | None = None, country: str | None = None) -> None:
        self._lang = lang
        self.rng = rng
        self._gender = gender
        self.words = vocabulary(lang)
        self.country = country or draw_country(self.words["countries"], rng)
        self._person: Person | None = None

    @property
    def person(self) -> Person:
        self._person = self._person or draw_person(self.rng, self._lang, self._gender)
        return self._person

    def draw(self, key: str) -> str:
        """Draw a slot's value, or anything else that a pattern in `data/words.toml` names."""
        rng = self.rng
        if key in self.words:
            return expand(rng.choice(self.words[key]), rng, self.draw)
        if key in NAME_FORMS:
            return NAME_FORMS[key](self.person, rng)
        if key in PLACE_KINDS:
            return Places(self.country, rng, self.draw).draw(key)
        if key in _COMPUTED:
            return _COMPUTED[key](self)
        if run := _RANDOM_RUN.fullmatch(key):
            size = rng.randint(int(run[2]), int(run[3] or run[2]))
            return str(size) if run[1] == "n" else draw_characters(rng, _ALPHABETS[run[1]], size)
        return self._qualified(*key.split(".", 1))

    def _qualified(self, how: str, what: str) -> str:
        rng = self.rng
        match how:
            case "code":
                return draw_code(what, rng)
            case "national":
                patterns = load_tables("identifiers")[what]
                country = self.country if self.country in patterns else rng.choice(list(patterns))
                return draw_national_id(rng.choice(patterns[country]), rng)
            case "day":
                years = rng.choice(((1950, 2030), (2005, 2030), (2018, 2027)))
                return draw_date(self.words, rng, years, what)
            case "gendered":
                return self.draw(f"{what}_{self.person.gender}")
            case "fresh":
                return Subject(self._lang, rng, country=self.country).draw(what)
            case "slug" | "Slug" | "dashed" | "initial":
                word = slug(self.draw(what), "-" if how == "dashed" else "") or self.draw("slug.word")
                return word[0] if how == "initial" else word.capitalize() if how == "Slug" else word
            case _:
                return rng.choice(faker_list(how, *what.split(".")) or self.words["word"])

    def spoken_email(self) -> str:
        at, dot = self.draw("at"), self.draw("dot")
        return self.draw("email").lower().replace(".", f" {dot} ").replace("@", f" {at} ")

    def spoken_phone(self) -> str:
        number = self.draw("plain_phone")
        blocks = [" ".join(self.words["digits"][int(d)] for d in block) for block in re.findall(r"\d+", number)]
        return self.rng.choice((" ", " ", ", ")).join(blocks)


_COMPUTED: dict[str, Callable[[Subject], str]] = {
    "plain_phone": lambda subject: draw_phone(subject.country, subject.rng),
    "iban": lambda subject: draw_iban(subject.country, subject.rng),
    "card": lambda subject: draw_card(subject.rng),
    "birth_date": lambda subject: draw_date(subject.words, subject.rng, BIRTH_YEARS),
    "email_spoken": Subject.spoken_email,
    "phone_spoken": Subject.spoken_phone,
}
