import json
import os
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from inkveil.cli import app

NOTES = Path(__file__).parents[1] / "data" / "notes.jsonl"


@pytest.fixture
def compare(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [json.loads(line) for line in NOTES.read_text().splitlines()]
    names = [{"id": row["id"], "spans": [one for one in row["spans"] if one["label"] == "PER"]} for row in rows]
    Path("names.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in names))

    def run(*systems, options="--json"):
        listed = [part for system in systems for part in ("--system", system)]
        result = CliRunner().invoke(app, ["compare", str(NOTES), *listed, *options.split()])
        if "--json" in options and result.exit_code == 0:
            result.systems = {one["name"]: one for one in json.loads(result.stdout)["systems"]}
        return result

    return run


def test_a_tier_runs_once_and_is_then_cached(compare):
    first, second = (compare("fast").systems["fast"] for _ in range(2))
    assert first["types"]["PERSON"]["recall"]["value"] > 0.8
    assert first["characters_per_second"] > 0 and first["size"] > 1e6 and first["training_seconds"] is None
    assert (first["cached"], second) == (False, first | {"cached": True})
    assert "Holt" not in "".join(file.read_text() for file in Path(".inkveil-compare").rglob("*.json"))


def test_the_json_report_keeps_its_shape(compare):
    result = compare(f"predictions:{NOTES},name=gold", "predictions:names.jsonl,name=names,labels=LOC")
    content, names = json.loads(result.stdout), result.systems["names"]
    assert (content["format"], content["version"], content["against"]) == ("inkveil-comparison", 1, "gold")
    assert content["types"] == ["PERSON", "GPE", "ORG", "PII"]
    assert content["test"]["documents"] == 16
    assert names["types"]["PERSON"]["f2"] == {"value": 1, "interval": [1, 1]}
    assert (names["types"]["GPE"]["recall"]["value"], names["types"]["ORG"]) == (0, None)
    assert names["differences"]["PII"]["recall"]["value"] == names["types"]["PII"]["recall"]["value"] - 1
    assert "ORG" not in names["differences"]


def test_systems_that_cannot_run_do_not_stop_the_others(compare):
    systems = compare("rules,python=no/python", "model:nowhere", "predictions:none.jsonl", "predictions:names.jsonl")
    assert [one["status"] for one in systems.systems.values()] == ["not installed", "failed", "failed", "done"]
    assert "cannot be run" in systems.systems["rules"]["reason"]
    assert "manifest.json" in systems.systems["model:nowhere"]["reason"]
    assert not list(Path(".inkveil-compare/results").iterdir())


@pytest.mark.parametrize(
    ("code", "status", "reason"),
    [
        ("import sys; sys.modules['spacy'] = None", "not installed", "'spacy' extra"),
        ("import sys; sys.modules['inkveil'] = None", "not installed", "cannot import inkveil"),
        ("import inkveil; inkveil.__version__ = '0.0.1'", "failed", "has inkveil 0.0.1"),
        ("import os, inkveil.baselines.finders as f; f.open_finder = lambda *_: os._exit(9)", "failed", "status 9"),
        (
            "import inkveil.baselines.finders as f; print('noise');"
            "f.open_finder = lambda *_: f.Finder(lambda texts: {}['Mira Holt'], [], 0, {})",
            "failed",
            "KeyError at sitecustomize.py:1",
        ),
    ],
)
def test_each_way_that_a_child_fails_is_named_without_quoting_text(compare, monkeypatch, code, status, reason):
    Path("sitecustomize.py").write_text(code)
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()), prepend=os.pathsep)
    result = compare(f"pretrained-spacy:any,python={sys.executable}")
    (system,) = json.loads(result.stdout)["systems"]
    assert (result.exit_code, system["status"]) == (3, status)
    assert reason in system["reason"] and "Holt" not in result.output


def test_the_table_and_the_page(compare):
    systems = ("predictions:names.jsonl,name=<b>names", f"predictions:{NOTES}", "predictions:none.jsonl,name=lost")
    shown = compare(*systems, options="--html report.html --confusion").stdout
    page = Path("report.html").read_text(encoding="utf-8")
    for report in (shown, page):
        assert "unsupported" in report and "lost: failed: none.jsonl" in report and "Holt" not in report
    assert "<b>names: rows are gold" in shown
    assert page.count("<svg") == 5
    assert not any(part in page for part in ("<b>names", "<script", "http:", "https:"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--against cfr", "unknown system"),
        ("--test-share 0", "above 0"),
        ("--test-share 1", "left to train on"),
        ("--label PER", "--label"),
        ("--cache names.jsonl", "cannot serve as the cache"),
        (f"--html {NOTES}", "would be overwritten"),
        ("--resamples -1", "resamples"),
    ],
)
def test_bad_usage(compare, options, message):
    result = compare("crf", options=options)
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.heavy
def test_a_trained_system_serves_again_on_another_test_set(compare):
    first = compare("crf", options="--json --map none").systems["crf"]
    assert first["types"]["PROJECT"]["recall"]["value"] == 1
    weights = Path(first["details"]["model"], "model.crfsuite")
    written = weights.stat().st_mtime_ns
    second = compare("crf", options="--json --test-sample 8").systems["crf"]
    assert (second["cached"], second["training_seconds"]) == (False, first["training_seconds"])
    assert weights.stat().st_mtime_ns == written
    compare("crf", options="--json --fresh")
    assert weights.stat().st_mtime_ns != written
