import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkveil.serve.presidio.entities import ENTITIES
from inkveil.serve.presidio.hits import Hit, disjoint
from inkveil.serve.presidio.patterns import Budget, Expression
from inkveil.serve.refusals import Refusal

pytestmark = pytest.mark.heavy

# Each entity of Presidio's that we claim, with its value between braces.
SAMPLES = {
    "LOCATION": "She moved to {London} last winter.",
    "DATE_TIME": "The hearing is on {3 May 2021}.",
    "NRP": "The applicant is a {Turkish} national.",
    "ORGANIZATION": "Employer: {Harbour Logistics Ltd}",
    "EMAIL_ADDRESS": "Write to {ada@example.org}.",
    "PHONE_NUMBER": "Call {+44 20 7946 0123}.",
    "CREDIT_CARD": "Pay with {4111 1111 1111 1111}.",
    "IBAN_CODE": "Pay to {DE89 3704 0044 0532 0130 00}.",
    "IP_ADDRESS": "It came from {203.0.113.7}.",
    "MAC_ADDRESS": "It came from {00:1B:44:11:3A:B7}, at 203.0.113.7.",
    "CRYPTO": "Send it to {1BoatSLRHtKNngkdXEeobR76b53LETtpyT}, not account 12345678.",
    "US_BANK_NUMBER": "My bank account is {945456787654}.",
    "US_SSN": "It is {536-22-1234}, not 12345678Z.",
    "US_ITIN": "It is {912-70-1234}.",
    "UK_NHS": "NHS number {943 476 5919}.",
    "UK_NINO": "It is {AB 12 34 56 C}.",
    "ES_NIF": "Es {12345678Z}.",
    "ES_NIE": "Es {X1234567L}.",
    "IT_FISCAL_CODE": "Ecco {RSSMRA85T10A562S}.",
    "DE_TAX_ID": "Steuer-ID {36 574 261 809}.",
    "DE_SOCIAL_SECURITY": "Sie lautet {15 070649 C 103}.",
    "US_PASSPORT": "My passport number is {340020013}.",
    "UK_PASSPORT": "Passport: {AB1234567}.",
    "DE_PASSPORT": "Reisepass {C01X00T47}.",
    "ES_PASSPORT": "Pasaporte {PAA123456}.",
    "IT_PASSPORT": "Passaporto {YA1234567}.",
    "DE_ID_CARD": "Personalausweis {L01X00T47}.",
    "IT_IDENTITY_CARD": "Carta d'identità {CA12345AB}.",
    "DE_TAX_NUMBER": "Steuernummer {21/815/08150}.",
    "IT_VAT_CODE": "La partita IVA è: {00743110157}.",
    "US_DRIVER_LICENSE": "My driver's license is {AC432223}.",
    "UK_DRIVING_LICENCE": "Driving licence {OKAFO753116AB9IJ}.",
    "DE_FUEHRERSCHEIN": "Führerscheinnummer {B072RRE2I55}.",
    "IT_DRIVER_LICENSE": "Patente {MI1234567A}.",
    "MEDICAL_LICENSE": "DEA number {AB1234563}.",
    "US_NPI": "NPI {1234567893}.",
    "UK_VEHICLE_REGISTRATION": "The number plate is {AB51 CDE}.",
    "DE_KFZ": "Kennzeichen {M-AB 1234}.",
    "US_MBI": "MBI {1EG4-TE5-MK73}.",
    "DE_HEALTH_INSURANCE": "Versichertennummer {A123456780}.",
}
ZIP = {
    "name": "Zip",
    "supported_entity": "ZIP",
    "patterns": [{"name": "five digits", "regex": r"(?<!\d)\d{5}(?!\d)", "score": 0.01}],
    "context": ["zip"],
}


def analyze(server, text, **more):
    return server.http.post("/analyze", content=json.dumps({"text": text, "language": "en"} | more))


def found(server, text, **more):
    response = analyze(server, text, **more)
    assert response.status_code == 200, response.text
    return {text[hit["start"] : hit["end"]]: hit["entity_type"] for hit in response.json()}


@pytest.mark.parametrize("entity", ENTITIES)
def test_each_entity_that_we_claim_is_found(server, entity):
    before, value, after = SAMPLES[entity].replace("}", "{").split("{")
    assert found(server, before + value + after, entities=[entity]) == {value: entity}


def test_the_default_entities_are_presidios_and_our_own(server):
    names = ("LOCATION", "DATE_TIME", "NRP", "MAC_ADDRESS", "US_SSN", "US_DRIVER_LICENSE", "ORGANIZATION")
    text = "\n".join(SAMPLES[name].replace("{", "").replace("}", "") for name in names)
    text += "\n\0\ud800🙂 See https://example.org/a. Dear Ms Ada Okafor, password: hunter2x9. She is 34 years old."
    hits = found(server, text)
    assert set(hits.values()) >= {*names[:-1], "IP_ADDRESS", "ES_NIF", "URL", "PERSON", "SECRET", "AGE"}
    assert "ORGANIZATION" not in hits.values() and hits["Ada Okafor"] == "PERSON"
    assert set(hits.values()) <= set(server.http.get("/supportedentities?language=de").json())


def test_a_named_entity_takes_in_what_presidio_would_report_under_it(server):
    text = "She lives at 14 Elm Road, Leeds LS1 4AB. Date of birth: 03/05/1980."
    assert set(found(server, text).values()) == {"ADDRESS", "DATE_TIME"}
    hits = found(server, text, entities=["LOCATION", "DATE_TIME"])
    assert hits == {"14 Elm Road, Leeds LS1 4AB": "LOCATION", "03/05/1980": "DATE_TIME"}


def test_an_entity_that_is_not_named_cannot_swallow_one_that_is(server):
    text = "See https://example.org/?to=ada@example.org"
    assert found(server, text, entities=["URL"]) == {text[4:]: "URL"}


def test_order_thresholds_batches_and_explanations(server):
    text = "Dear Ms Ada Okafor, write to ada@example.org"
    email, name = analyze(server, text).json()
    assert email == {"analysis_explanation": None, "end": 44, "entity_type": "EMAIL_ADDRESS", "score": 1, "start": 29}
    assert 0.85 <= name["score"] < 1
    assert analyze(server, [text, ""], score_threshold=1).json() == [[email], []]
    explanation = analyze(server, text, return_decision_process=True).json()[0]["analysis_explanation"]
    assert len(explanation) == 10 and explanation["recognizer"] in server.http.get("/recognizers").json()


def test_allow_lists(server):
    text = "Write to ada@example.org today. If that fails, try bo@example.net instead."
    assert len(found(server, text, allow_list=["ADA@example.org", "example"])) == 2
    assert list(found(server, text, allow_list=["ada@example.org"])) == ["bo@example.net"]
    assert list(found(server, text, allow_list=[r"\.NET", ""], allow_list_match="regex")) == ["ada@example.org"]
    assert len(found(server, text, allow_list=[r"\.NET"], allow_list_match="regex", regex_flags=0)) == 2


def test_ad_hoc_patterns_and_their_context(server):
    def scores(text, **more):
        return [
            hit["score"] for hit in analyze(server, text, ad_hoc_recognizers=[ZIP], entities=["ZIP"], **more).json()
        ]

    assert scores("It is 10023, not 100234") == [0.01]
    assert scores("My ZIPcode is 10023") == scores("10023", context=["Zip"]) == [0.4]
    assert scores("zip those other large files again 10023") == [0.01]
    assert found(server, "zip 10023", ad_hoc_recognizers=[ZIP])["10023"] == "ZIP"
    assert "ZIP" not in found(server, "zip 10023", ad_hoc_recognizers=[ZIP], language="de").values()


def test_deny_lists(server):
    titles = {"supported_entities": ["TITLE"], "deny_list": ["Dr.", "Dr. med.", "c++"]}
    hits = found(server, "dr. med. and Ddr. and C++", ad_hoc_recognizers=[titles], entities=["TITLE"])
    assert hits == {"dr. med.": "TITLE", "C++": "TITLE"}


def pattern(source):
    return {"ad_hoc_recognizers": [{"supported_entity": "X", "patterns": [{"regex": source, "score": 1}]}]}


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        ({"text": ""}, 500, "No text provided"),
        ({"language": None}, 500, "No language provided"),
        ({"language": "fi"}, 500, "No matching recognizers were found to serve the request."),
        ({"entities": ["PERSON", "DE_PLZ"]}, 500, "DE_PLZ is not in /supportedentities"),
        ({"entities": ["PERSON", "ZIP"], "ad_hoc_recognizers": [ZIP], "language": "de"}, 500, "entities[1]"),
        (pattern("(a"), 500, "pattern 1 of ad-hoc recognizer 1 is not a valid regular expression at position 2"),
        (pattern(".") | {"text": "a" * 100_001}, 500, "beyond 100,000 matches"),
        (pattern("((a{1000}){1000}){1000}"), 500, "too large to run"),
        ({"ad_hoc_recognizers": [{"supported_entity": "X"}]}, 500, "needs patterns or a deny_list"),
        ({"ad_hoc_recognizers": [ZIP | {"colour": 1}]}, 400, "unknown key"),
        ({"text": 5}, 400, "text must be a string"),
        ({"score_threshold": float("nan")}, 400, "score_threshold must be a number"),
    ],
)
def test_errors(server, change, status, message):
    response = analyze(server, **{"text": "a"} | change)
    assert response.status_code == status and message in response.json()["error"]


@pytest.mark.parametrize("seconds", [0.01, -1])
def test_a_pattern_that_runs_out_of_time_is_an_error(seconds):
    with pytest.raises(Refusal, match="did not finish"):
        Expression(r"(a|aa)+\1$", 26, "it", Budget(seconds)).places_in("a" * 60 + "!")


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(1, 8), st.sampled_from([0.1, 0.5, 1]), st.integers(0, 1))))
def test_disjoint_hits_cover_all_that_was_covered_at_every_threshold(drawn):
    def hits():
        return [Hit(start, start + length, "X", score, rank) for start, length, score, rank in drawn]

    def covered(some, least):
        return {place for hit in some if hit.score >= least for place in range(hit.start, hit.end)}

    result = sorted(disjoint(hits()), key=lambda hit: hit.start)
    assert all(one.start < one.end <= other.start < other.end for one, other in pairwise(result))
    assert covered(result, 0) == covered(hits(), 0)
    assert all(covered(result, least) >= covered(hits(), least) for least in (0.5, 1))
