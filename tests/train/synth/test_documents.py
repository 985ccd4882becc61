import os
import subprocess
import sys
from itertools import pairwise

import pytest

from inkveil.errors import InputError
from inkveil.labels import ALL_LABELS
from inkveil.train.synth import LANGUAGES, generate


def test_documents_depend_on_the_seed_and_not_on_the_count():
    documents = list(generate(20, seed=1))
    assert list(generate(10, seed=1)) == documents[:10]
    assert [d.text for d in generate(20, seed=2)] != [d.text for d in documents]


def test_documents_are_the_same_in_every_process():
    command = [sys.executable, "-c", "from inkveil.train.synth import generate; print(ascii(list(generate(300))))"]
    first, second = (subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12")
    assert first == second


def test_no_template_is_in_both_splits():
    train, test = ({d.template for d in generate(1000, split=split)} for split in ("train", "test"))
    assert train
    assert test
    assert not train & test


def test_spans_are_ordered_trimmed_and_cover_every_label_and_language():
    documents = list(generate(3000, split="all"))
    for document in documents:
        assert all(a.end <= b.start for a, b in pairwise(document.spans))
        for span in document.spans:
            value = document.text[span.start : span.end]
            assert value
            assert value == value.strip()
    assert {span.label for d in documents for span in d.spans} == set(ALL_LABELS)
    assert {d.lang for d in documents} == set(LANGUAGES)


@pytest.mark.parametrize(
    ("count", "options", "message"),
    [
        (-1, {}, "negative"),
        (1, {"split": "tset"}, "Did you mean 'test'"),
        (1, {"languages": ["nl"]}, "unknown language"),
        (1, {"languages": []}, "at least one language"),
    ],
)
def test_bad_arguments_fail_at_the_call(count, options, message):
    with pytest.raises(InputError, match=message):
        generate(count, **options)


def test_a_folder_without_templates_is_refused(tmp_path):
    with pytest.raises(InputError, match="no templates"):
        generate(1, templates=tmp_path)


def test_an_empty_split_is_refused(template_folder):
    with pytest.raises(InputError, match="Use the split 'all'"):
        generate(1, templates=template_folder("Hello {{name}}"), split="test")
