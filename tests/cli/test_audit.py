import json

import pytest

ROWS = [
    {"text": "The drug helped ida@example.org \x1b[31m.", "label": "benign", "source": "medical"},
    {"text": "It rained all day.", "label": "benign", "source": "news"},
    {"text": "You are a stupid idiot.", "label": "toxic", "source": "forum"},
]


@pytest.fixture(autouse=True)
def files(write):
    filters = 'version = 1\n[filters.mine]\nkind = "word_list"\npath = "bad words.txt"'
    write({"data.jsonl": "\n".join(map(json.dumps, ROWS)), "bad words.txt": "drug", "filters.toml": filters})


def test_a_table_json_and_a_page(cli, tmp_path):
    result = cli("audit", "data.jsonl", "--filters", "filters.toml", "-o", "a.json", "--html", "a.html")
    assert result.exit_code == 0
    assert "50.0% (9.5–90.5)" in result.stdout
    assert "The «drug» helped [EMAIL] \\x1b[31m." in result.stdout
    assert json.loads((tmp_path / "a.json").read_bytes())["filters"][0]["harmful_kept"]["share"] == 1
    html = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "<svg" in html
    assert not any(part in html for part in ("src=", "href=", "<script", "ida@"))


def test_a_word_list_beside_the_shipped_classifier(cli):
    content = json.loads(cli("audit", "data.jsonl", "--words", "bad words.txt", "--budget", "0", "--json").stdout)
    figures = {
        each["name"]: (each["harmless_removed"]["count"], each["harmful_kept"]["count"]) for each in content["filters"]
    }
    assert figures == {"toxicity": (0, 0), "bad-words": (1, 1)}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.jsonl"], "absent.jsonl"),
        (["data.jsonl", "--budget", "5"], "not a share"),
        (["data.jsonl", "-o", "data.jsonl"], "would be overwritten"),
        (["data.jsonl", "-o", "a.html"], "different files"),
        (["data.jsonl", "--text-field", "body"], "line 1"),
    ],
)
def test_bad_input_writes_nothing(cli, tree, arguments, message):
    before = tree()
    result = cli("audit", *arguments, "--filters", "filters.toml", "--html", "a.html")
    assert (result.exit_code, tree()) == (2, before)
    assert message in result.stderr
