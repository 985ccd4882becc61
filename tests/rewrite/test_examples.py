import gzip
import json

import pytest

from inkveil.errors import InputError
from inkveil.rewrite.examples import Fields, read_examples
from inkveil.rewrite.utility.sets import read_sets


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", lines({"text": "Café, yes", "label": 1}).encode()),
        ("a.jsonl.gz", gzip.compress(lines({"text": "Café, yes", "label": "1"}).encode())),
        ("a.json", json.dumps([{"text": "Café, yes", "label": 1}], indent=1).encode()),
        ("a.csv", 'text,label\n"Café, yes",1\n'.encode("utf-8-sig")),
        ("a.CSV", "Export\r\n\r\nLabel ;Text\r\n 1;Café, yes\r\n;\r\n".encode("cp1252")),
        ("a.tsv", "id\ttext\tlabel\n7\tCafé, yes\t1".encode("utf-16")),
    ],
)
def test_layouts(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    [example] = read_examples(tmp_path / name)
    assert (example.text, example.label, example.entities) == ("Café, yes", "1", None)


def test_plain_text_conll_and_fields_of_ones_own(tmp_path):
    def read(content, fields=None):
        (tmp_path / "data.txt").write_text(content)
        return read_examples(tmp_path / "data.txt", fields)

    assert [example.text for example in read("One\ntwo.\n \nThree.\n")] == ["One\ntwo.", "Three."]
    assert [example.text for example in read("[1] Take B-12\r\rThe B-cell")] == ["[1] Take B-12", "The B-cell"]
    [tagged] = read("Ada B-PER\ncame O\n")
    assert (tagged.text, [(span.start, span.end) for span in tagged.entities]) == ("Ada came", [(0, 3)])
    [row] = read(lines({"body": "Long.", "topic": "x", "title": "Short"}), Fields("body", "topic", "title"))
    assert (row.text, row.label, row.summary) == ("Long.", "x", "Short")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "body,label\nRoth,1\n", "has no column 'text'"),
        ("a.csv", "text,label\nRoth, Ada,1\n", "line 2: has more cells"),
        ("a.csv", 'text,label\n"Roth,1\n', "quotation mark"),
        ("a.jsonl", "// Roth\n" + lines({"text": "Roth"}), "line 1: not valid JSON"),
        ("a.jsonl", lines({"body": "Roth"}), "line 1: has no field 'text'"),
        ("a.jsonl", lines({"text": "Roth"}) + "{Roth\n", "line 2: not valid JSON"),
        ("a.jsonl", lines({"text": "Roth", "summary": ["Roth"]}), "'summary' is not a string"),
        ("a.jsonl", lines({"text": "Roth", "spans": [[0, 9, "PER"]]}), "line 1"),
    ],
)
def test_bad_rows_are_named_and_not_quoted(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message) as caught:
        read_examples(tmp_path / name)
    assert "Roth" not in str(caught.value)


def test_files_pair_up_by_name_and_a_lone_one_is_split(tmp_path):
    sizes = {"news.train.jsonl": 5, "news.dev.jsonl": 1, "news.test.jsonl": 2, "contest.jsonl": 10, "train.jsonl": 3}
    for name, size in (sizes | {"test.jsonl": 1}).items():
        (tmp_path / name).write_text(lines(*({"text": f"{name} {row}", "label": "x"} for row in range(size))))
    sets = read_sets([tmp_path], Fields(), clip=99, seed=1)
    found = {it.name: (len(it.train), len(it.test)) for it in sets}
    assert found == {"news": (5, 3), "contest": (7, 3), tmp_path.name: (3, 1)}
    assert not any(set(it.train) & set(it.test) for it in sets)


def test_clipping_ends_at_a_word_and_trims_the_entities(tmp_path):
    row = {"text": "Ask Ada Roth or Okafor", "spans": [[4, 12, "PER"], [16, 22, "PER"]]}
    (tmp_path / "a.jsonl").write_text(lines(row))
    [example] = read_sets([tmp_path / "a.jsonl"], Fields(), clip=10, seed=1)[0].train
    assert (example.text, [(span.start, span.end) for span in example.entities]) == ("Ask Ada", [(4, 7)])
