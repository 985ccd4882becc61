import pytest

from inkveil.train.synth import generate


@pytest.fixture
def fill(template_folder):
    return lambda source: next(generate(1, templates=template_folder(source), split="all", noise=False))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{{AGE|51}} years old today", [("51 years old", "AGE")]),
        ("a {{AGE|51}}-year-old man", [("51-year-old", "AGE")]),
        ("die {{AGE|51}}-jährige Frau", [("51-jährige", "AGE")]),
        ("un {{AGE|51}}enne", [("51enne", "AGE")]),
        ("de {{AGE|51}} años de edad", [("51 años", "AGE")]),
        ("{{AGE|51}} and well", [("51", "AGE")]),
        ("mit {{AGE|51}} an Krebs erkrankt", [("51", "AGE")]),
        ("{{ADDRESS|1 Elm St}}, {{LOCATION|Bath}}.", [("1 Elm St, Bath", "ADDRESS")]),
        ("{{ADDRESS|Via Po 1}} ({{LOCATION|TO}}).", [("Via Po 1 (TO)", "ADDRESS")]),
        ("{{ADDRESS|1 Elm St}},{{LOCATION|Bath}}", [("1 Elm St", "ADDRESS"), ("Bath", "ADDRESS")]),
        ("{{ADDRESS|1 Elm St}}. She left {{LOCATION|Bath}}", [("1 Elm St", "ADDRESS"), ("Bath", "LOCATION")]),
        ("{{PERSON|Ann}} {{PERSON|Lee}}, {{PERSON|Bo}}", [("Ann Lee", "PERSON"), ("Bo", "PERSON")]),
        ("{{title}} {{~a|b}} {{order_id}}", []),
    ],
)
def test_spans(fill, source, expected):
    document = fill(source)
    assert [(document.text[span.start : span.end], span.label) for span in document.spans] == expected


def test_a_person_keeps_their_values(fill):
    first, again, other = fill("{{iban:a}}/{{iban:a}}/{{iban:b}}").text.split("/")
    assert first == again != other


def test_braces_next_to_slots_are_text(fill):
    assert fill('{{{~"a"}}: {"b": {{~1}}}} {{{~}}{x}}').text == '{"a": {"b": 1}} {{x}}'


def test_french_elides_before_a_vowel(template_folder):
    folder = template_folder("le vélo de {{PERSON|Anne}} et de {{PERSON|Paul}}", "fr")
    document = next(generate(1, templates=folder, split="all", noise=False))
    text, spans = document.text, document.spans
    assert text.replace("’", "'") == "le vélo d'Anne et de Paul"
    assert [text[span.start : span.end] for span in spans] == ["Anne", "Paul"]
