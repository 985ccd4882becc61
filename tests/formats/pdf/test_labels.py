"""The printed label of a form field is its cue."""

import pikepdf
import pytest
from pikepdf import Array, Dictionary, Name

pytestmark = pytest.mark.heavy


def masked(bench, content, *fields, has_kids=False):
    """Each field is its name, its value and its lower left corner."""
    pdf, roots, widgets = bench.pdf(content), [], []
    for name, value, x, y in fields:
        field = pdf.make_indirect(Dictionary(FT=Name.Tx, T=name, V=value))
        widget = pdf.make_indirect(Dictionary(Parent=field)) if has_kids else field
        widget.Subtype, widget.Rect = Name.Widget, [x, y, x + 70, y + 16]
        if has_kids:
            field.Kids = [widget]
        roots.append(field)
        widgets.append(widget)
    pdf.pages[0].Annots, pdf.Root.AcroForm = Array(widgets), Dictionary(Fields=roots)
    bench.mask(pdf)
    with pikepdf.open(bench.target) as output:
        return [str(field.V) for field in output.Root.AcroForm.Fields]


@pytest.mark.parametrize("has_kids", [False, True])
@pytest.mark.parametrize(("x", "y"), [(20, 4), (140, 19), (140, -11)], ids=["left", "above", "below"])
def test_a_label_is_the_cue_of_its_own_field(bench, x, y, has_kids):
    content = bench.text("Customer number", x, 140 + y) + bench.text("Pieces", x, 100 + y)
    fields = ("Text3", "44812", 140, 140), ("Text4", "25000", 140, 100)
    assert masked(bench, content, *fields, has_kids=has_kids) == ["[PERSONAL_ID]", "25000"]


def test_labels_in_one_line(bench):
    content = bench.text("Pieces: ___________ Customer number:___________", y=144)
    assert masked(bench, content, ("a", "25000", 62, 140), ("b", "44812", 236, 140)) == ["25000", "[PERSONAL_ID]"]


def test_a_column_of_fields(bench):
    fields = [(f"Text{row}", name, 20, 140 - 18 * row) for row, name in enumerate(["Stone", "Winter", "Young"])]
    assert masked(bench, bench.text("Surname", y=160), *fields) == ["[PERSON]"] * 3


def test_a_telling_name_stays_the_cue(bench):
    assert masked(bench, bench.text("Please print:", y=144), ("Surname", "Stone", 140, 140)) == ["[PERSON]"]


def test_the_next_label_is_not_the_value_of_an_empty_field(bench):
    bench.mask(bench.pdf(bench.text("Surname:") + bench.text("Date of birth:", y=125)))
    assert bench.extracted() == "Surname: Date of birth:"
