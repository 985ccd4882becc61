import pytest

from inkveil import InputError
from inkveil.evaluate import Annotation, Document, Problems, read_documents, write_documents


@pytest.mark.parametrize("name", ["out", "out.gz"])
@pytest.mark.parametrize("layout", ["jsonl", "presidio-evaluator", "label-studio"])
def test_round_trip(tmp_path, marked, layout, name):
    documents = [
        marked("😀 [Zoë Holt|NAME]\r\nof [Ostby|TOWN] \ud800", "a", lang="de", source="letters"),
        marked("Nothing here.", "b", source="notes"),
    ]
    write_documents(documents, tmp_path / name, layout)
    assert list(read_documents(tmp_path / name)) == documents


@pytest.mark.parametrize(
    ("scheme", "tags"),
    [
        ("io", "I-NAME I-NAME I-NAME O O I-TOWN O"),
        ("bio", "B-NAME I-NAME I-NAME O O B-TOWN O"),
        ("biluo", "B-NAME I-NAME L-NAME O O U-TOWN O"),
    ],
)
def test_conll_cuts_words_at_spans(tmp_path, marked, scheme, tags):
    write_documents(
        [marked("[Mira van Holt|NAME], of [Ostby|TOWN]er")], path := tmp_path / "out", "conll", scheme=scheme
    )
    assert path.read_text().split()[1::2] == tags.split()
    [back] = read_documents(path)
    assert [back.text[span.start : span.end] for span in back.spans] == ["Mira van Holt", "Ostby"]


@pytest.mark.parametrize(
    ("spans", "layout", "kind"),
    [
        ([Annotation(0, 6, "A"), Annotation(5, 9, "B")], "conll", "spans_joined"),
        ([Annotation(0, 4, "A"), Annotation(5, 9, "A")], "conll", "spans_joined"),
        ([Annotation(4, 5, "A")], "conll", "blank_span_dropped"),
        ([Annotation(0, 4, "A", "NO_MASK")], "label-studio", "no_mask_dropped"),
    ],
)
def test_what_a_layout_cannot_hold_is_an_error_or_counted(tmp_path, spans, layout, kind):
    documents, path = [Document("a", "Mira Holt", tuple(spans))], tmp_path / "out"
    with pytest.raises(InputError, match="id 'a'"):
        write_documents(documents, path, layout, scheme="io")
    assert not list(tmp_path.iterdir())
    write_documents(documents, path, layout, scheme="io", problems=(problems := Problems(lenient=True)))
    assert problems.counts == {kind: 1}
