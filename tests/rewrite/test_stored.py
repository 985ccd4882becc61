"""The formats that users keep. The fixtures were written by the first release of each, and never change."""

import shutil
from pathlib import Path

import pytest

from inkveil.errors import InputError, ModelError
from inkveil.rewrite.manifest import NAME, read_manifest
from inkveil.rewrite.model import Reply
from inkveil.rewrite.utility.cache import CachedModel

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURES / "seq2seq-v1", tmp_path / "model")


def test_a_manifest_of_format_1(folder):
    manifest = read_manifest(folder)
    assert (manifest["settings"]["base"], manifest["epochs_done"]) == ("facebook/bart-base", 1.5)


def test_a_changed_file_is_refused(folder):
    (folder / "config.json").write_text("{ }")
    with pytest.raises(ModelError, match=r"config\.json: is missing, or was changed"):
        read_manifest(folder)


@pytest.mark.parametrize(("content", "message"), [('{"format": 2}', "has format 2"), ("[", "cannot be read")])
def test_an_unknown_manifest_is_refused(folder, content, message):
    (folder / NAME).write_text(content)
    with pytest.raises(ModelError, match=message):
        read_manifest(folder)


def test_a_cache_of_format_1(tmp_path, scripted):
    cached = CachedModel(scripted(pytest.fail), shutil.copy(FIXTURES / "replies-v1.jsonl", tmp_path / "cache"))
    assert cached.complete(["Ada came."], ["PERSON"]) == [Reply("Eve came.")]


def test_the_cache_asks_once_and_outlives_a_torn_line(tmp_path, scripted):
    model, path = scripted(lambda piece: Reply(piece.upper(), cut_off=True)), tmp_path / "cache"
    CachedModel(model, path).complete(["a", "b"], ["PERSON"])
    path.write_bytes(path.read_bytes()[:-5])
    for _ in range(2):
        assert CachedModel(model, path).complete(["b", "a"], ["PERSON"]) == [Reply("B", True), Reply("A", True)]
    CachedModel(model, path).complete(["a"], ["ORG"])
    assert (model.asked, path.stat().st_mode & 0o077) == (["a", "b", "b", "a"], 0)


def test_another_file_is_not_taken_for_a_cache(tmp_path, scripted):
    (path := tmp_path / "notes.txt").write_text("Mine.")
    with pytest.raises(InputError, match="is no cache"):
        CachedModel(scripted(str), path)
    assert path.read_text() == "Mine."
