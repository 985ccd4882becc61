import json
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from inkveil import InputError, Policy
from inkveil.evaluate import Annotation, Document
from inkveil.train.aliases import output_label
from inkveil.train.data import read_training_data, split

LABELLED = st.tuples(st.text("abc", min_size=1, max_size=3), st.sets(st.sampled_from("XYZ")))


def documents_of(rows):
    return [Document(str(n), text, tuple(Annotation(0, 1, x) for x in used)) for n, (text, used) in enumerate(rows)]


@given(st.lists(LABELLED, max_size=40), st.integers(0, 9))
def test_a_split_parts_no_copies_and_keeps_every_label_in_training(rows, seed):
    try:
        data = split(documents_of(rows), seed)
    except InputError:
        assume(False)
    training, validation = ({one.text for one in side} for side in (data.training, data.validation))
    assert training and validation and not training & validation
    assert training | validation == {text for text, _ in rows}
    assert set(data.labels) == {label for _, used in rows for label in used}
    assert {one.text for one in split(documents_of(rows[::-1]), seed).validation} == validation


def test_the_seed_chooses_a_tenth_and_that_holds_a_span():
    documents = documents_of([(f"text {n}", "X" if n < 2 else "") for n in range(100)])
    splits = [split(documents, seed) for seed in range(5)]
    assert len({data.digest for data in splits}) == 5
    assert all(len(data.validation) in (10, 11) and any(one.spans for one in data.validation) for data in splits)


def test_layouts_give_the_same_data(tmp_path):
    names = ["Maren", "Ivo", "Tilde"]
    rows = [{"text": f"Ask {name}", "spans": [{"start": 4, "end": 4 + len(name), "label": "PER"}]} for name in names]
    for folder in ("brat", "lines", "columns"):
        (tmp_path / folder).mkdir()
    for n, name in enumerate(names):
        (tmp_path / "brat" / f"{n}.txt").write_text(f"Ask {name}")
        (tmp_path / "brat" / f"{n}.ann").write_text(f"T1\tPER 4 {4 + len(name)}\t{name}\n")
        (tmp_path / "lines" / f"{n}.jsonl").write_text(json.dumps(rows[n]))
    (tmp_path / "lines" / "about.json").write_text("{}")
    (tmp_path / "columns" / "all.conll").write_text("".join(f"Ask\tO\n{name}\tB-PER\n\n" for name in names))
    (tmp_path / "array.json").write_text(json.dumps(rows))
    read = [read_training_data(path) for path in tmp_path.iterdir()]
    assert len({data.digest for data in read}) == 1
    assert read[0].labels == {"PER": "PERSON"}
    assert read_training_data(tmp_path / "brat", {"PER": "client"}).labels == {"client": "CLIENT"}
    with pytest.raises(InputError, match="no labelled span"):
        read_training_data(tmp_path / "brat", {"PER": "O"})


def test_a_folder_of_plain_documents_points_to_the_guide(tmp_path):
    (tmp_path / "letter.txt").write_text("Dear Ivo")
    with pytest.raises(InputError, match="how to label"):
        read_training_data(tmp_path)


@pytest.mark.parametrize(
    ("label", "ours"),
    [("PER", "PERSON"), ("GPE", "LOCATION"), ("first name", "PERSON"), ("E-Mail", "EMAIL"), ("Gerät 2", "GERAT_2")],
)
def test_output_labels(label, ours):
    assert output_label(label) == ours


@given(st.text(min_size=1))
def test_any_label_becomes_one_that_a_policy_takes(label):
    ours = output_label(label)
    assert ours in Policy(custom_labels=(ours,)).labels
    assert ours == output_label(ours) and not re.fullmatch("O", ours)
