"""Generated requests go to our server, and to Presidio's engines in the way that its own server calls them."""

import json
import runpy
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from presidio_anonymizer import AnonymizerEngine, DeanonymizeEngine
from presidio_anonymizer.entities import InvalidParamError
from presidio_anonymizer.services.app_entities_convertor import AppEntitiesConvertor as Convertor

pytestmark = pytest.mark.peer

seeded = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
TEXTS = st.text("   abü🙂\n", max_size=14)
KEYS = st.sampled_from(["k" * 16, "k" * 24, "k" * 32, "ü" * 8])
ENTITIES = st.sampled_from("AABC")


def operator(name, required=None, **optional):
    return st.fixed_dictionaries({"type": st.just(name)} | (required or {}), optional=optional)


OPERATORS = st.one_of(
    operator("replace", new_value=st.sampled_from(["", "é", "a long one"])),
    operator("redact"),
    operator("keep"),
    operator(
        "mask",
        {
            "masking_char": st.sampled_from(["*", "", "🙂"]),
            "chars_to_mask": st.integers(-2, 9),
            "from_end": st.booleans(),
        },
    ),
    operator("hash", {"salt": KEYS}, hash_type=st.sampled_from(["sha256", "sha512"])),
)
WRONG_OPERATORS = st.sampled_from(
    [
        {},
        {"type": "blur"},
        {"type": "decrypt", "key": "k" * 16},
        {"type": "replace", "new_value": 5},
        {"type": "mask", "masking_char": "**", "chars_to_mask": 1, "from_end": True},
        {"type": "mask", "masking_char": "*", "chars_to_mask": "1", "from_end": True},
        {"type": "mask", "masking_char": "*", "chars_to_mask": 1},
        {"type": "hash", "salt": "short"},
        {"type": "hash", "hash_type": "md5"},
        {"type": "encrypt", "key": "short"},
        {"type": "encrypt"},
    ]
)


@st.composite
def requests(draw, operators, overhang=0):
    text = draw(TEXTS)
    results = []
    for _ in range(draw(st.integers(0, 7))):
        start = draw(st.integers(-overhang, len(text)))
        end = min(start + draw(st.integers(-overhang, 5)), len(text) + overhang)
        score = draw(st.sampled_from([0, 0.4, 0.85, 1]))
        results.append({"start": start, "end": end, "entity_type": draw(ENTITIES), "score": score})
    chosen = draw(st.dictionaries(st.sampled_from(["A", "B", "DEFAULT"]), operators))
    return {"text": text, "analyzer_results": results, "anonymizers": chosen}


@pytest.fixture(scope="module")
def ours():
    server = runpy.run_path(str(Path(__file__).parents[2] / "serve/running.py"))["Server"]("--tier", "rules")

    def post(route, body):
        response = server.http.post(route, json=body)
        return response.json() if response.is_success else response.status_code

    yield post
    server.stop()


def theirs(route, body):
    body = json.loads(json.dumps(body))
    try:
        if route == "/anonymize":
            operators = Convertor.operators_config_from_json(body["anonymizers"])
            results = Convertor.analyzer_results_from_json(body["analyzer_results"])
            result = AnonymizerEngine().anonymize(body["text"], results, operators)
        else:
            operators = Convertor.operators_config_from_json(body["deanonymizers"])
            results = Convertor.deanonymize_entities_from_json(body)
            result = DeanonymizeEngine().deanonymize(body["text"], results, operators)
    except InvalidParamError:
        return 422
    except Exception:
        return 500
    return json.loads(result.to_json())


@settings(seeded, max_examples=1500)
@given(requests(OPERATORS))
def test_anonymize(ours, body):
    expected = theirs("/anonymize", body)
    assert ours("/anonymize", body) == expected and isinstance(expected, dict)


@settings(seeded, max_examples=150)
@given(requests(WRONG_OPERATORS) | requests(OPERATORS, overhang=1))
def test_wrong_requests(ours, body):
    assert ours("/anonymize", body) == theirs("/anonymize", body)


@settings(seeded, max_examples=150)
@given(requests(st.sampled_from([{"type": "deanonymize_keep"}, {"type": "decrypt", "key": "k" * 16}])))
def test_deanonymize(ours, body):
    body = {"text": body["text"], "anonymizer_results": body["analyzer_results"], "deanonymizers": body["anonymizers"]}
    assert ours("/deanonymize", body) == theirs("/deanonymize", body)


@settings(seeded, max_examples=100)
@given(requests(OPERATORS), KEYS)
def test_each_decrypts_what_the_other_encrypts(ours, body, key):
    kept = theirs("/anonymize", body | {"anonymizers": {"DEFAULT": {"type": "keep"}}})
    for encrypting in (ours, theirs):
        sealed = encrypting("/anonymize", body | {"anonymizers": {"DEFAULT": {"type": "encrypt", "key": key}}})
        back = {"text": sealed["text"], "anonymizer_results": sealed["items"]}
        back["deanonymizers"] = {"DEFAULT": {"type": "decrypt", "key": key}}
        opened = ours("/deanonymize", back)
        assert opened == theirs("/deanonymize", back) and opened["text"] == kept["text"]
