"""tests/peers compares generated requests with Presidio itself."""

import pytest

pytestmark = pytest.mark.heavy

KEY = "0123456789abcdef"


def results(*spans):
    return [{"start": start, "end": end, "entity_type": entity, "score": 0.5} for start, end, entity in spans]


def anonymize(server, text, *spans, **operator):
    body = {"text": text, "analyzer_results": results(*spans), "anonymizers": {"DEFAULT": operator} if operator else {}}
    return server.http.post("/anonymize", json=body)


def test_items_describe_the_output_from_last_to_first(server):
    spans = (0, 3, "PERSON"), (4, 7, "PERSON"), (17, 21, "LOCATION")
    assert anonymize(server, "Ann Lee lives in Rome", *spans).json() == {
        "text": "<PERSON> lives in <LOCATION>",
        "items": [
            {
                "start": 18,
                "end": 28,
                "entity_type": "LOCATION",
                "text": "<LOCATION>",
                "operator": "replace",
                "score": 0.5,
            },
            {"start": 0, "end": 8, "entity_type": "PERSON", "text": "<PERSON>", "operator": "replace", "score": 0.5},
        ],
    }


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        ([(0, 6, "A"), (4, 10, "B")], "<A><B>"),
        ([(0, 6, "A"), (4, 10, "A")], "<A>"),
        ([(0, 5, "A"), (5, 10, "A")], "<A><A>"),
        ([(2, 4, "B"), (0, 6, "A")], "<A>ghij"),
        ([(0, 6, "A"), (0, 6, "B")], "<B>ghij"),
        ([], "abcdefghij"),
    ],
)
def test_conflicts(server, spans, expected):
    assert anonymize(server, "abcdefghij", *spans).json()["text"] == expected


@pytest.mark.parametrize(
    ("operator", "expected"),
    [
        ({"type": "hash", "salt": KEY}, "9ae6d9ae05a9aeec28b12412b746d17f1cf913e48b9bd542b9fb2d21690f2c9b"),
        ({"type": "mask", "masking_char": "*", "chars_to_mask": 2, "from_end": True}, "A**"),
        ({"type": "replace", "new_value": "Bo"}, "Bo"),
        ({"type": "redact"}, ""),
        ({"type": "keep"}, "Ann"),
    ],
)
def test_operators(server, operator, expected):
    assert anonymize(server, "Ann", (0, 3, "PERSON"), **operator).json()["text"] == expected


def test_encryption(server):
    def decrypted(text, items, key=KEY):
        body = {"text": text, "anonymizer_results": items, "deanonymizers": {"A": {"type": "decrypt", "key": key}}}
        return server.http.post("/deanonymize", json=body)

    vector = "AAECAwQFBgcICQoLDA0ODyKQE3MyrJytJU_Zz3C-WBs="
    assert decrypted(vector, results((0, 44, "A"))).json()["text"] == "Zürich"
    assert decrypted(vector, results((0, 44, "A")), KEY[::-1]).status_code == 500
    assert decrypted(vector, results((0, 44, "B"))).status_code == 500
    sealed = anonymize(server, "🙂 Ann!", (2, 5, "A"), type="encrypt", key=KEY).json()
    assert "Ann!" not in sealed["text"] and decrypted(sealed["text"], sealed["items"]).json()["text"] == "🙂 Ann!"


def test_errors(server):
    statuses = [server.http.post("/anonymize", content=body).status_code for body in (b"{}", b"{", b'{"text": "a"}')]
    assert statuses == [400, 400, 422]
    assert {anonymize(server, "Ann", (*span, "A")).status_code for span in ((-1, 2), (2, 1), (0, 4))} == {422}
    assert anonymize(server, "Ann", (0, 3, "A"), type="custom").status_code == 400
    assert anonymize(server, "Ann", (0, 3, "A"), type="encrypt", key="short").status_code == 422
    assert anonymize(server, "Ann", (0, 3, "A"), type="blur").json() == {"error": "Invalid operator class 'blur'."}
    many = [(start, start + 1, "A") for start in range(100)]
    assert anonymize(server, "a" * 100, *many, type="replace", new_value="b" * 2**20).status_code == 413


def test_the_lists(server):
    assert server.http.get("/health").text == "Presidio Analyzer service is up"
    assert server.http.get("/anonymizers").json() == ["custom", "encrypt", "hash", "keep", "mask", "redact", "replace"]
    assert server.http.get("/deanonymizers").json() == ["decrypt", "deanonymize_keep"]
    assert server.http.get("/supportedentities?language=fi").status_code == 500
