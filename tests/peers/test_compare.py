"""`inkveil compare` on real Presidio and a trained spaCy pipeline."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.peer

NOTES = Path(__file__).parents[1] / "data" / "notes.jsonl"
SYSTEMS = {
    "presidio": "presidio:en_core_web_sm",
    "missing": "presidio:en_core_web_xl",
    "before": "pretrained-spacy:en_core_web_sm",
    "after": "spacy:en_core_web_sm,epochs=4",
}


@pytest.fixture(scope="module")
def systems(tmp_path_factory):
    listed = [f"--system={system},name={name}" for name, system in SYSTEMS.items()]
    command = [sys.executable, "-m", "inkveil", "compare", NOTES, *listed, "--map", "none", "--json"]
    done = subprocess.run(command, cwd=tmp_path_factory.mktemp("compare"), check=True, capture_output=True)
    return {system["name"]: system for system in json.loads(done.stdout)["systems"]}


def test_presidio_finds_names_and_has_no_org(systems):
    assert systems["presidio"]["types"]["PERSON"]["recall"]["value"] > 0.5
    assert systems["presidio"]["types"]["ORG"] is None


def test_a_missing_pipeline_is_not_downloaded(systems):
    assert systems["missing"]["status"] == "not installed"


def test_fine_tuning_adds_a_label_and_keeps_the_rest(systems):
    before, after = systems["before"]["types"], systems["after"]["types"]
    assert before["PROJECT"] is None and after["PROJECT"]["recall"]["value"] > 0.5
    assert after["PII"]["f1"]["value"] >= before["PII"]["f1"]["value"] > 0.5
    assert {"PER", "LOC", "DATE"} <= set(systems["after"]["labels"])
    assert not {"GPE", "CARDINAL"} & set(systems["after"]["labels"])
