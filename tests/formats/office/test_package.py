from contextlib import suppress
from io import BytesIO

import docx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from inkveil.errors import BlockedError, InputError
from inkveil.files import detect_file, mask_file

pytestmark = pytest.mark.heavy

HARMLESS = st.lists(
    st.text("abcü <&>\"'_=", max_size=8).map("x{}".format) | st.integers(0, 9999), min_size=1, max_size=4
)


def write(path, rows):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in (*rows, ['=IF(Sheet!A1>1,"more","less")']):
            book.active.append(row)
        book.save(path)
    else:
        document = docx.Document()
        for row in rows:
            paragraph = document.add_paragraph()
            for text in row:
                paragraph.add_run(f"{text}; ")
        document.save(path)
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("packages")


@pytest.mark.parametrize(("kind", "examples"), [("docx", 3), ("xlsx", 15)])
def test_clean_parts_keep_their_bytes(kind, examples, folder, package, masked):
    @settings(max_examples=examples)
    @given(st.lists(HARMLESS, max_size=4))
    def check(rows):
        path = write(folder / f"clean.{kind}", rows)
        before, after = package(path).parts, masked(path).parts
        changed = {name for name in before if before[name] != after.get(name)}
        assert changed <= {"docProps/thumbnail.jpeg", "_rels/.rels"}

    check()


@pytest.mark.parametrize("kind", ["docx", "xlsx"])
def test_what_programs_write_by_themselves_is_no_finding(kind, folder, shipped):
    assert detect_file(shipped("fast"), write(folder / f"blank.{kind}", [])) == []


@pytest.fixture(scope="module")
def sample(folder):
    return write(folder / "sample.xlsx", [("Surname", "Phone"), ("Quist", 4915123456789)])


@settings(max_examples=60)
@given(st.data())
def test_a_damaged_archive_never_gives_a_traceback(sample, rules, data):
    content = bytearray(sample.read_bytes())
    at = data.draw(st.integers(4, len(content) - 1) | st.integers(len(content) - 700, len(content) - 1))
    content[at : at + data.draw(st.sampled_from([1, 4, 10**6]))] = data.draw(st.binary(max_size=4))
    (path := sample.with_stem("damaged")).write_bytes(content)
    with suppress(InputError, BlockedError):
        mask_file(rules, path, path.with_stem("out"))
        assert "Quist" not in str(
            list(openpyxl.load_workbook(BytesIO(path.with_stem("out").read_bytes())).active.values)
        )


@settings(max_examples=80)
@given(st.data())
def test_odd_markup_never_gives_a_traceback(sample, rules, package, data):
    built = package(sample)
    built.path = sample.with_stem("odd")
    name = data.draw(st.sampled_from(sorted(name for name in built.parts if "theme" not in name)))
    root = etree.fromstring(built.parts[name])
    element = data.draw(st.sampled_from(list(root.iter())))
    junk = data.draw(st.sampled_from(["", "-1", "1e999", "²", "9" * 5000, "../..", "s", "'[!"]))
    if key := data.draw(st.sampled_from(["", *element.attrib])):
        element.set(key, junk)
    else:
        element.text, element[:] = junk, []
    built.parts[name] = etree.tostring(root)
    with suppress(InputError, BlockedError):
        mask_file(rules, built.save(), built.path.with_stem("out"))
        assert package(built.path.with_stem("out")).parts


@pytest.mark.parametrize(
    ("part", "content", "message"),
    [
        ("xl/worksheets/sheet1.xml", b"<worksheet><Quist", r"sheet1\.xml: is not well-formed XML \(line 1\)"),
        ("xl/worksheets/sheet1.xml", b"", "is not well-formed"),
        ("xl/styles.xml", b'<!DOCTYPE a [<!ENTITY e SYSTEM "absent.txt">]><a>&e;</a>', "declares a document type"),
        ("xl/styles.xml", b"<a>" * 1100 + b"</a>" * 1100, "nested deeper than the limit"),
        ("xl/workbook.xml", b"<other/>", "is not a valid XLSX file"),
        ("XL/styles.xml", b"<a/>", "in the archive twice"),
    ],
    ids=range(6),
)
def test_faults_are_named(sample, package, masked, part, content, message):
    built = package(sample)
    built.path, built.parts[part] = sample.with_stem("faulty"), content
    with pytest.raises(InputError, match=message) as error:
        masked(built.save())
    assert "Quist" not in str(error.value)
