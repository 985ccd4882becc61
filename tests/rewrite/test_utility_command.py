import json
from pathlib import Path

import pytest
import spacy

from inkveil.rewrite.utility.summarization import rouge

pytestmark = pytest.mark.heavy


def write(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def blocks(result):
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)["blocks"]


def test_gold_entities_judge_every_method(run, serve):
    # The rules find the address and miss the name, which the endpoint replaces instead.
    spans = [[0, 5, "human"], [12, 27, "EMAIL"], [28, 33, "MISC"]]
    write("gold.jsonl", [{"text": "Zelda wrote zz1@example.org today", "spans": spans}] * 3)
    Path("map.toml").write_text('PERSON = ["human"]')
    server = serve(lambda body: body["messages"][-1]["content"].replace("Zelda", "Eve"))
    command = ["utility", "gold.jsonl", "--map", "map.toml", "--endpoint", server.url, "--llm", "small", "--json"]
    result = run(*command, "--sample", 2, "--cache", "replies")
    whole, sample = blocks(result)
    assert (whole["texts"], list(whole["methods"])) == (3, ["original", "placeholder", "fake"])
    assert (sample["texts"], sample["entities_from"], sample["sizes"]) == (2, "gold", {"entities": 4})
    original, placeholder, _, llm = sample["methods"].values()
    assert original == {"bleu": pytest.approx(1), "tp": 0, "tn": 4, "fp": 0, "fn": 8, "f1": 0, "leaked": 1}
    assert (placeholder["tp"], placeholder["fn"], placeholder["leaked"]) == (6, 2, 0.5)
    assert (llm["f1"], llm["leaked"], llm["leaked_after_check"], llm["failed_replies"]) == (0.4, 0.5, 0, 0)
    assert "MISC" in result.stderr and "Zelda" not in result.output
    assert blocks(run(*command, "--sample", 2, "--cache", "replies")) == [whole, sample]
    assert len(server.requests) == 1


def test_spacy_finds_the_entities_of_its_own_language(run):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": "Zelda"}])
    pipeline.to_disk("pipeline")
    write("en.jsonl", [{"text": "Ask Zelda now", "lang": "en"}])
    write("de.jsonl", [{"text": "Frag Zelda", "lang": "de"}])
    result = run("utility", "en.jsonl", "de.jsonl", "--spacy", "pipeline", "--json")
    [block] = blocks(result)
    assert (block["entities_from"], block["methods"]["fake"]["leaked"]) == ("spaCy", 1)
    assert "skipped de" in result.stderr


def test_classification_shows_a_cost_where_the_class_is_in_the_hidden_value(run):
    senders = {"shop": "sales@example.org", "home": "mum@example.net"}
    rows = "".join(f"Mail from {sender} today;{topic}\n" for topic, sender in senders.items())
    for part in ("train", "test"):
        Path(f"mail_{part}.csv").write_text("body;topic\n" + rows * 10)
    fields = ["--text-field", "body", "--label-field", "topic"]
    result = run("utility", "mail_train.csv", "mail_test.csv", *fields, "--operator", "redact", "--operator", "keep")
    table = [[cell.strip() for cell in line.split("|")[1:-1]] for line in result.stdout.splitlines()[:5]]
    assert table[0] == ["Data", "Texts", "Method", "BLEU", "Classification F1"]
    assert table[2] == ["mail", "20", "original", "100.0", "100.0 [100.0, 100.0]"]
    assert table[3][4].startswith("33.3 -66.7 [") and table[4][4] == "100.0 +0.0 [0.0, 0.0]"


def test_a_real_summariser_is_trained_for_each_method(run):
    rows = [
        {"text": f"The {it} was late. Mail a@example.org.", "summary": f"Late {it}"} for it in ("bus", "train", "tram")
    ]
    write("notes.jsonl", rows)
    [block] = blocks(
        run("utility", "notes.jsonl", "--summarizer", "google/flan-t5-small", "--operator", "fake", "--json")
    )
    assert (list(block["methods"]), block["sizes"]) == (["original", "fake", "no training"], {"summarized": 1})
    assert 0 < block["methods"]["original"]["rouge1"]["value"] <= 1


def test_rouge_knows_accented_words():
    assert rouge(["été chaud"], ["ôté chaud"])["rouge1"]([0]) == 0.5


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([], [], "holds no text"),
        ([{"text": "a"}], [], "nothing to measure"),
        ([{"text": "a", "label": "x"}] * 4, [], "all have one label"),
        ([{"text": "a", "label": "x"}, {"text": "b"}], [], "1 of 2 rows have no label"),
        ([{"text": "a"}], ["--spacy", "./gone"], "no installed spaCy pipeline"),
        ([{"text": "a"}], ["--operator", "faek"], "Did you mean 'fake'"),
        ([{"text": "a"}], ["-o", "rows.jsonl"], "would be overwritten"),
    ],
)
def test_bad_input(run, rows, options, message):
    write("rows.jsonl", rows)
    result = run("utility", "rows.jsonl", *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
