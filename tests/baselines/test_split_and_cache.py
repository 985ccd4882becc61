from dataclasses import replace
from pathlib import Path

from inkveil.baselines.cache import Cache
from inkveil.baselines.outcome import Outcome
from inkveil.baselines.specs import parse_systems
from inkveil.baselines.split import read_split

NOTES = Path(__file__).parents[1] / "data" / "notes.jsonl"


def texts(documents):
    return {document.text for document in documents}


def test_the_seed_chooses_the_test_documents():
    first, other = read_split(NOTES), read_split(NOTES, seed=2)
    assert (len(first.training), len(first.test)) == (64, 16)
    assert not texts(first.training) & texts(first.test)
    assert texts(read_split(NOTES, sample=10).test) == texts(first.test) != texts(other.test)


def test_texts_of_the_test_set_are_not_trained_on(tmp_path):
    (test := tmp_path / "test.jsonl").write_text("".join(NOTES.read_text().splitlines(keepends=True)[:5]))
    split = read_split(NOTES, test)
    assert (len(split.training), split.repeated) == (75, 5)


def test_a_result_is_found_only_while_all_that_it_depends_on_is_the_same(tmp_path):
    (weights := tmp_path / "weights").write_text("1")
    crf, longer, model, tier = parse_systems(["crf", "crf,epochs=9", f"model:{weights}", "fast"])
    split = read_split(NOTES)
    cache = Cache(tmp_path / "cache", split, 1)
    for spec in (crf, model, tier):
        cache.write(spec, ["PERSON"], Outcome(spans=[[]] * 16))

    def found(split=split, seed=1, labels=("PERSON",)):
        other = Cache(tmp_path / "cache", split, seed)
        return [spec.kind for spec in (crf, longer, model, tier) if other.read(spec, list(labels))]

    relabelled = [replace(split.training[0], spans=()), *split.training[1:]]
    retested = replace(split, test=split.test[::-1])
    assert found() == ["crf", "model", "fast"]
    assert found(seed=2) == found(replace(split, training=relabelled)) == ["model", "fast"]
    assert found(labels=["ORG"]) == ["crf", "model"]
    assert found(retested) == []
    assert Cache(tmp_path / "cache", retested, 1).model_folder(crf) == cache.model_folder(crf)
    weights.write_text("22")
    assert found() == ["crf", "fast"]
    for file in (tmp_path / "cache" / "results").iterdir():
        file.write_text('{"spans": [[')
    assert found() == []
