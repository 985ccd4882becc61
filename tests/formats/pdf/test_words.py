"""Words and values that a page draws in pieces."""

import pytest

from inkveil.files import restore_file

pytestmark = pytest.mark.heavy


@pytest.mark.parametrize("spacing", [0.08, 0.13, 0.2, 0.35, 0.55])
@pytest.mark.parametrize("way", ["state", "kerning"])
def test_letter_spaced_text(bench, spacing, way):
    def spaced(text, y):
        if way == "state":
            return bench.text(text, y=y, before=f"{12 * spacing} Tc")
        shifts = (f"({sign}) {40 * (index % 3 == 0) - 1000 * spacing}" for index, sign in enumerate(text))
        return f"BT /F 12 Tf 20 {y} Td [{' '.join(shifts)}] TJ ET "

    bench.mask(bench.pdf(spaced("ODILE BRANDVOLD", 150) + spaced("o.quist@example.org", 120)))
    assert bench.extracted() == "[PERSON] [EMAIL]"


def test_spacing_that_was_typed_amid_plain_text(bench):
    bench.mask(bench.pdf(bench.text("Signed by O d i l e   B r a n d v o l d today")))
    assert bench.extracted() == "Signed by [PERSON] today"


def test_short_words_stay_apart(bench):
    text = "vio a Quennell y a la vez 1 2 3 4 5 con x = a + b"
    bench.mask(bench.pdf(bench.text(text)))
    assert bench.extracted() == text.replace("Quennell", "[PERSON]")


def round_trip(bench, *lines):
    anonymizer = bench.anonymizer(operator="numbered")
    bench.mask(bench.pdf("".join(bench.text(line, y=150 - 14 * index) for index, line in enumerate(lines))), anonymizer)
    restore_file(anonymizer, bench.target, back := bench.folder / "back.pdf")
    return back


@pytest.mark.parametrize("parts", [("o.quist@parish-", "council.example.org"), ("anne-", "marie@example.org")])
def test_an_address_that_wraps_keeps_its_hyphen(bench, parts):
    back = round_trip(bench, f"Please write to {parts[0]}", f"{parts[1]} today")
    assert "".join(parts) in "".join(bench.run("pdftotext", "-raw", back, "-").decode().split())
