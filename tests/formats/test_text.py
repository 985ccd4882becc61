import gzip
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkveil.errors import InputError
from inkveil.formats.text import decode
from inkveil.span import Span

TEXT = "Jörg Müller\r\nœuvre – 5 €\rfin\n"
UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
seeded = settings(derandomize=True, deadline=None, max_examples=150)


@pytest.mark.parametrize("codec", UNICODE)
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("text", [TEXT + "🙂", "Jo", "J"])
def test_unicode_with_and_without_a_mark(codec, mark, text):
    file = decode((mark + text).encode(codec))
    assert (file.text, file.encoding) == (text, codec)
    assert file.encode("[PERSON]") == f"{mark}[PERSON]".encode(codec)


@pytest.mark.parametrize("text", [TEXT, "„Strauß“", "«\xa0André\xa0»", "«NICCOLÒ»", "JOSÉ\xa0RUIZ, Málaga"])
def test_windows_1252_even_where_it_looks_like_utf8(text):
    file = decode(text.encode("cp1252"))
    assert (file.text, file.encoding) == (text, "cp1252")


@pytest.mark.parametrize("encoding", [None, "windows-1252"])
def test_bytes_that_windows_1252_leaves_undefined(encoding):
    data = b"M\xfcller \x81\x8d\x8f\x90\x9d"
    file = decode(data, encoding)
    assert file.text.startswith("Müller")
    assert file.encode(file.text) == data


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_utf8_with_stray_bytes_is_readable_and_keeps_them(mark):
    file = decode(mark + "Łucja Müller für ".encode() + "Jörg Strauß“ für".encode("cp1252"))
    assert file.text == "Łucja Müller für Jörg Strauß“ für"
    spans = [Span(0, 12, "PERSON"), Span(17, 28, "PERSON")]
    assert file.encode("Zoë für Noël“ für", spans) == mark + "Zoë für Noël".encode() + b"\x93 f\xfcr"


def test_without_spans_changed_text_becomes_plain_utf8():
    assert decode(b"\xc3\xa9 a \xe9").encode("é b é") == "é b é".encode()


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        ("Müller".encode("cp850"), "cp850"),
        ("Müller".encode("utf-16-be"), "UTF-16"),
        ("Müller".encode(), "utf-8-sig"),
        ("Müller".encode("utf-8-sig"), "latin-1"),
    ],
)
def test_a_named_encoding_yields_to_a_mark_and_adds_none(data, encoding):
    file = decode(data, encoding)
    assert (file.text, file.encode(file.text)) == ("Müller", data)


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (b"\n%PDF-1.4\n1 0 obj", None, "PDF"),
        (b"%PDF-1.4\n1 0 obj", "latin-1", "PDF"),
        (rb"{\rtf1 M\'fcller}", None, "RTF"),
        (b"PK\x03\x04\x14", None, "ZIP"),
        (b"\xff\xd8\xff\xe0", None, "image"),
        (b"GIF89a\x01\x00", None, "image"),
        (gzip.compress(b"Anna", mtime=0), None, "compressed"),
        (random.Random(0).randbytes(4000), None, "binary"),
        (random.Random(0).randbytes(4000).replace(b"\0", b""), None, "control characters"),
        (b"\0" * 64, None, "binary"),
        (b"Anna\n" * 20000 + b"\0", None, "line 20001 holds a NUL"),
        (b"".join(number.to_bytes(2, "little") for number in range(1, 64)), None, "binary"),
        ("Anna".encode("utf-16")[:-1], None, "not valid utf-16-le at byte 8"),
        (TEXT.encode("utf-16") + b"Anna Meier\r\n", None, "mix UTF-16"),
        ("Anna".encode("utf-16-le"), "utf-8", "NUL"),
        (b"Anna M\xfcller", "utf-8", "not valid utf-8 at byte 6"),
        (b"+AEE-nna", "utf-7", "unchanged"),
        (b"Anna", "base64", "unknown encoding"),
    ],
    ids=lambda value: "data" if isinstance(value, bytes) else value,
)
def test_refusals_name_the_cause_and_no_value(data, encoding, message):
    with pytest.raises(InputError, match=message) as caught:
        decode(data, encoding)
    assert "Anna" not in str(caught.value)


@pytest.mark.parametrize(
    "text", ["", "GIF89a is old", "PAR1 is a gene", "see %PDF-1.4", "8=FIX\x019=5\x0135=A\x01", "a\x1a"]
)
def test_text_that_resembles_binary(text):
    assert decode(text.encode()).text == text


def test_a_replacement_that_does_not_fit_the_encoding_is_an_error():
    with pytest.raises(InputError, match="cannot be written in cp1252"):
        decode(b"M\xfcller").encode("Łucja")


@seeded
@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf"]), st.binary(max_size=40))
def test_any_bytes_are_refused_or_kept_exactly(mark, body):
    try:
        file = decode(mark + body)
    except InputError:
        return
    assert file.encode(file.text) == mark + body
    assert not any("\ud800" <= character <= "\udfff" for character in file.text)


@seeded
@given(
    st.lists(st.lists(st.sampled_from([b"\xfc", b"\xc3\xbc", b" ", b"\r\n", "🙂".encode()])).map(b"".join), min_size=1)
)
def test_bytes_between_replacements_stay(gaps):
    file = decode(b"X".join(gaps))
    spans = [Span(place, place + 1, "CODE") for place, character in enumerate(file.text) if character == "X"]
    assert file.encode(file.text.replace("X", "[CODE]"), spans) == b"[CODE]".join(gaps)
