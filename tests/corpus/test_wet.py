import gzip
import json
from pathlib import Path


def record(body, kind="conversion", number=1):
    headers = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: https://example.org/{number}\r\n"
        f"WARC-Date: 2024-01-02T03:04:05Z\r\nWARC-Record-ID: <urn:uuid:{number}>\r\nWARC-Block-Digest: sha1:ABC\r\n"
        f"WARC-Identified-Content-Language: deu,\r\n eng\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    return headers.encode() + body + b"\r\n\r\n"


def test_records_become_rows(put, clean, rows_in):
    records = [
        record(b"software: test", "warcinfo"),
        record("Grüße\r\n\r\nWARC/1.0\nann@example.com".encode(), number=2),
        record(b"\xff bo@example.com"),
        record(b"HTTP/1.1 200", "response"),
        record(b"", number=5),
    ]
    put("in/a.warc.wet.gz", b"".join(map(gzip.compress, records)))
    assert clean().as_dict()["rows"] == {"total": 4, "kept": 2, "dropped": 0, "unreadable": 2}
    first, last = map(json.loads, gzip.decompress(Path("out/a.warc.wet.jsonl.gz").read_bytes()).splitlines())
    assert first == {
        "id": "<urn:uuid:2>",
        "text": "Grüße\r\n\r\nWARC/1.0\n[EMAIL]",
        "url": "https://example.org/2",
        "date": "2024-01-02T03:04:05Z",
        "warc": {"WARC-Type": "conversion", "WARC-Identified-Content-Language": "deu, eng"},
    }
    assert last["text"] == ""
    assert [each["line"] for each in rows_in("out/.inkveil/rows/a.warc.wet.jsonl.gz.log")] == [3, 4]


def test_a_cut_anywhere_in_a_record_fails(put, clean):
    first, second = record(b"one"), record(b"two\n")
    ends = [*range(1, len(second) - 12, 17), *range(len(second) - 12, len(second) - 2)]
    for end in ends:
        put(f"in/{end}.wet", first + second[:end])
    put("in/empty.wet", b"")
    failed = clean().failed
    assert len(failed) == len(ends) + 1
    assert all("truncated" in each.reason for each in failed)


def test_a_wrong_length_fails(put, clean):
    put("in/a.wet", record(b"one two").replace(b"Length: 7", b"Length: 2"))
    assert "Content-Length" in clean().failed[0].reason
