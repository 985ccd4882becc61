import gzip
import json

import pytest

from inkveil.corpus.audit import Fields, read_rows
from inkveil.errors import InputError
from inkveil.evaluate import Problems

LINES = b'{"text": "a, b", "label": "Toxic"}\n{"text": "c", "label": "Not Toxic"}\n'


@pytest.fixture
def read(tmp_path):
    def read_file(content, name="set.jsonl", sample=None, problems=None, **fields):
        data = content if isinstance(content, bytes) else "\n".join(map(json.dumps, content)).encode()
        (tmp_path / name).write_bytes(data)
        return list(read_rows([str(tmp_path / name)], Fields(**fields), sample=sample, problems=problems))

    return read_file


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("set.jsonl.gz", gzip.compress(LINES)),
        ("set.json", b'[{"text": "a, b", "label": true}, {"text": "c", "label": 0.2}]'),
        ("set.csv", b'text,label\r\n"a, b",1\r\n\r\nc,0\r\n'),
        ("set.csv", "sep=;\nText ;Label\na, b;hateful\nc;non-hateful".encode("utf-8-sig")),
        ("set.tsv", "label\ttext\nOFFENSE\ta, b\nOTHER\tc".encode("utf-16")),
    ],
)
def test_containers_and_usual_labels(read, name, content):
    found = [(row.text, row.truth, row.domain) for row in read(content, name)]
    assert found == [("a, b", "harmful", "set"), ("c", "harmless", "set")]


def test_wet(read):
    record = b"WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: https://example.org/a\r\nContent-Length: 2\r\n"
    (row,) = read(record + b"\r\nhi\r\n\r\n", "crawl.warc.wet", domain="url")
    assert (row.text, row.truth, row.domain) == ("hi", "unlabelled", "example.org")


@pytest.mark.heavy
def test_zstd_and_parquet_in_a_folder_and_through_fsspec(tmp_path):
    import pyarrow.parquet
    import zstandard

    (tmp_path / "a.jsonl.zst").write_bytes(zstandard.compress(LINES))
    pyarrow.parquet.write_table(pyarrow.table({"text": ["d"]}), tmp_path / "b.parquet")
    assert [row.text for row in read_rows([str(tmp_path)])] == ["a, b", "c", "d"]

    import fsspec

    fsspec.filesystem("memory").put(f"{tmp_path}/", "/audited/", recursive=True)
    assert [row.text for row in read_rows(["memory://audited"])] == ["a, b", "c", "d"]


def test_fields_and_labels_of_ones_own(read):
    records = [{"body": "a", "meta": {"class": 0, "who": ["x", "y"]}}, {"body": "b", "meta": {"class": 2}}]
    rows = read(records, text="body", label="meta.class", group="meta.who", harmful=["0"])
    assert [(row.truth, row.groups) for row in rows] == [("harmful", ("x", "y")), ("harmless", ())]


def test_a_language_is_guessed_only_where_none_is_given(read):
    german = "Das ist nicht der Weg, und die Brücke ist zu."
    rows = read([{"text": german}, {"text": german, "metadata": {"language": "gsw"}}, {"text": "你好"}])
    assert [row.language for row in rows] == ["de (guessed)", "gsw", "unknown"]


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        ([{"text": "a", "label": "Ida Osk"}], {}, "line 1: has an unknown label"),
        ([{"body": "Ida Osk"}], {}, "line 1: has no string in the field 'text'"),
        ([{"text": "a"}], {"label": "lable"}, "no row has the field 'lable'"),
        ([{"text": "a", "label": "bad"}], {"harmful": ["bda"]}, "no row has the label 'bda'"),
        (b'text\n"Ida Osk', {"name": "a.csv"}, "not valid CSV"),
        (b"text\nIda Osk,1", {"name": "a.csv"}, "line 2: has more cells"),
        (gzip.compress(LINES)[:-9], {"name": "a.jsonl.gz"}, "cut short"),
    ],
)
def test_bad_data(read, content, settings, message):
    with pytest.raises(InputError, match=message) as caught:
        read(content, **settings)
    assert "Ida Osk" not in str(caught.value)


def test_lenient_reading_counts_what_it_leaves_out(read):
    problems = Problems(lenient=True)
    assert len(read(LINES + b"{oops\n[]\n", problems=problems)) == 2
    assert problems.counts == {"unreadable_row": 2}


def test_a_sample_does_not_depend_on_order(read):
    records = [{"text": str(number)} for number in range(30)]
    forwards, backwards = ([row.text for row in read(each, sample=5)] for each in (records, records[::-1]))
    assert forwards == backwards
    assert len(forwards) == 5
