import re
from importlib import import_module
from random import Random

import pytest
from stdnum import iban, luhn
from stdnum.it import codicefiscale

from inkveil.errors import InputError
from inkveil.train.synth import LANGUAGES, ORIGINS, Values, draw_name
from inkveil.train.synth.identifiers import draw_national_id
from inkveil.train.synth.patterns import faker_list, load_tables
from inkveil.train.synth.places import PLACE_KINDS
from inkveil.train.synth.slots import SLOT_LABELS
from inkveil.train.synth.values import Subject


def draw(kind, lang="en", count=200):
    values = Values(lang, Random(0))
    return [values.draw(kind) for _ in range(count)]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_slot_gives_varied_values_with_no_pattern_left_in_them(lang):
    for kind in SLOT_LABELS:
        drawn = draw(kind, lang, 40)
        assert len(set(drawn)) > 3, kind
        assert all(value and value == value.strip() and not re.search("[<>{};¶]", value) for value in drawn), kind
        assert kind == "address_block" or not any("\n" in value for value in drawn), kind


def test_every_country_has_every_part_of_an_address():
    for country in load_tables("places").keys() - {"any"}:
        subject = Subject("en", Random(0), country=country)
        assert all(subject.draw(kind) for kind in sorted(PLACE_KINDS) for _ in range(10))
        assert all(re.search(r"[^\W\d]", subject.draw(kind)) for kind in ("city", "region") for _ in range(20)), country


def test_every_list_named_in_the_address_patterns_exists_in_faker():
    for locale, attribute in re.findall(r"<(\w+)\.(\w+)>", str(load_tables("places"))):
        assert faker_list("address", locale, attribute), (locale, attribute)


@pytest.mark.parametrize("origin", ORIGINS)
def test_each_origin_has_many_names_in_latin_script(origin):
    rng = Random(0)
    names = {draw_name(rng, origin) for _ in range(100)}
    assert len(names) > 50
    assert all(max(first + last) < "\u0250" or "vietnamese" in origin for first, last in names)


@pytest.mark.parametrize(
    ("kind", "lang", "is_valid"),
    [("iban", "de", iban.is_valid), ("card", "en", luhn.is_valid), ("social_id", "it", codicefiscale.is_valid)],
)
def test_checksums_are_mostly_valid_and_sometimes_mistyped(kind, lang, is_valid):
    valid = [is_valid(re.sub("[ -]", "", value)) for value in draw(kind, lang)]
    assert 0.5 < sum(valid) / len(valid) < 0.95


def test_every_checked_shape_can_be_valid():
    rng = Random(0)
    shapes = {shape for table in load_tables("identifiers").values() for row in table.values() for shape in row}
    for shape in sorted(shape for shape in shapes if ":" in shape):
        module = import_module(f"stdnum.{shape.partition(':')[0]}")
        assert any(module.is_valid(draw_national_id(shape, rng).replace(".", "")) for _ in range(20)), shape


def test_order_codes_share_their_shapes_with_personal_ids():
    orders, patients = (
        [re.sub("[A-Za-z]+", "A", re.sub(r"\d+", "9", value)) for value in draw(kind, count=500)]
        for kind in ("order_id", "patient_id")
    )
    assert sum(shape in orders for shape in patients) > 300


def test_unknown_names_are_refused():
    with pytest.raises(InputError, match="Did you mean 'city'"):
        Values("en", Random(0)).draw("cty")
    with pytest.raises(InputError, match="unknown language"):
        Values("nl", Random(0))
    with pytest.raises(InputError, match="Did you mean 'korean'"):
        draw_name(Random(0), "corean")
