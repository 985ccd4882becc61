"""Dots and underscores that lead from a label to its value."""

import pytest

pytestmark = pytest.mark.heavy


@pytest.mark.parametrize("leader", ["." * 12, " ........ ", " . . . . . ", "_" * 8, " ______ ", "………", " ... "])
def test_a_label_is_a_cue_across_its_leader(bench, leader):
    fields = ("Date of birth", "04.05.1981"), ("Kundennummer", "88123"), ("Total", "120.00")
    bench.mask(bench.pdf("".join(bench.text(leader.join(each), y=150 - 14 * at) for at, each in enumerate(fields))))
    text = bench.extracted()
    assert [value in text for _, value in fields] == [False, False, True]
    assert all(label in text for label, _ in fields)


@pytest.mark.parametrize(
    ("line", "masked"),
    [
        ("Name: ....Brandvold.....", "Name: [PERSON]"),
        ("Vorname: __Heide______ Nachname: ___Koch_____", "Vorname: [PERSON] Nachname: [PERSON]"),
        ("Date of birth: ___09___/___11___/___1958___", "Date of birth: [BIRTH_DATE]"),
        ("IBAN: __DE89__ __3704__ __0044__ __0532__ __0130__ __00__", "IBAN: [IBAN]"),
        ("Well... mail name___b@example.org or see __init__", "Well... mail [EMAIL] or see __init__"),
    ],
)
def test_values_on_a_line_to_write_on(bench, line, masked):
    bench.mask(bench.pdf(bench.text(line)))
    assert bench.extracted() == masked


def test_values_that_were_typed_over_the_lines(bench):
    form = bench.text("Kundennummer ______________ Geburtsdatum ______________")
    bench.mask(bench.pdf(form + bench.text("88123", 120, 152) + bench.text("04.05.1981", 295, 152)))
    assert bench.extracted() == "Kundennummer [PERSONAL_ID] Geburtsdatum [BIRTH_DATE]"
