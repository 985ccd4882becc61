"""Addresses and their parts, in each country's own format."""

from collections.abc import Callable
from random import Random

from inkveil.train.synth.names import draw_name
from inkveil.train.synth.patterns import expand, faker_list, load_tables

PLACE_KINDS = frozenset(
    ("address", "address_block", "street", "street_name", "house_number", "unit", "postcode", "city", "region")
)


def draw_country(home_countries: tuple[str, ...], rng: Random) -> str:
    if rng.random() < 0.75:
        return rng.choice(home_countries)
    return rng.choice([code for code in load_tables("places") if code != "any"])


class Places:
    """Draws the parts of addresses in one country. `in_language` supplies what the country's table lacks."""

    def __init__(self, country: str, rng: Random, in_language: Callable[[str], str]) -> None:
        tables = load_tables("places")
        own = tables[country]
        self._table = tables["any"] | (tables[own["like"][0]] if "like" in own else {}) | own
        self._rng = rng
        self._in_language = in_language

    def draw(self, key: str) -> str:
        if key == "address":
            separator = self._rng.choices((", ", " ", " - "), (16, 3, 1))[0]
            return self.draw("address_block").replace("\n", separator)
        if key in ("first", "last"):
            return draw_name(self._rng, self._rng.choice(self._table["origin"]))[key == "last"]
        if "." in key:
            return self._rng.choice(faker_list("address", *key.split(".")) or (self.draw("last"),))
        if key not in self._table:
            return self._in_language(key)
        return expand(self._rng.choice(self._table[key]), self._rng, self.draw)
