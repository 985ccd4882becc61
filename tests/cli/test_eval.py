import json

import pytest
from typer.testing import CliRunner

from inkveil import Policy
from inkveil.cli import app

TEXT = "Zelda wrote to quill@example.org today"
SPANS = [{"start": 0, "end": 5, "label": "PERSON"}, {"start": 15, "end": 32, "label": "EMAIL"}]


@pytest.fixture
def inkveil(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold").write_text(json.dumps({"id": "a", "text": TEXT, "spans": SPANS}))
    (tmp_path / "found").write_text(json.dumps({"id": "a", "spans": SPANS[1:]}))
    (tmp_path / "other").write_text(json.dumps({"id": "b", "spans": []}))
    return lambda line: CliRunner().invoke(app, line.split())


def test_json_holds_fractions(inkveil):
    report = json.loads(inkveil("eval gold --predictions found --against gold --json").stdout)
    assert (report["format"], report["version"]) == ("inkveil-evaluation", 1)
    assert [report["characters"][name] for name in ("covered", "excess", "exposed")] == [0.75, 0, 1]
    assert (report["tokens"]["pii"]["precision"], report["tokens"]["pii"]["recall"]) == (1, 5 / 6)
    assert report["comparison"]["differences"]["characters.covered"]["value"] == -0.25


def test_tables_and_page_show_values_on_request(inkveil, tmp_path):
    for flag, shown in (("", False), ("--show-values", True)):
        result = inkveil(f"eval gold --system rules --html page.html {flag}")
        for output in (result.stdout, (tmp_path / "page.html").read_text("utf-8")):
            assert "75.00%" in output
            assert "lone name" in output
            assert ("Zelda" in output) == shown


@pytest.mark.parametrize(
    ("gate", "status"),
    [
        ("--fail-under 0.75", 0),
        ("--fail-under 75%", 0),
        ("--fail-under 0.76", 1),
        ("--fail-under 0.5 --fail-under tokens.pii.recall=90%", 1),
        ("--fail-under entities.quasi_recall=0", 1),
        ("--fail-over 0", 0),
        ("--fail-over exposed=0.5", 1),
        ("--fail-under 75", 2),
        ("--fail-under nan", 2),
        ("--fail-under excess=0.1", 2),
        ("--fail-under tokens.recal=0.1", 2),
    ],
)
def test_gates(inkveil, gate, status):
    result = inkveil(f"eval gold --predictions found --json --resamples 0 {gate}")
    assert result.exit_code == status
    assert status == 2 or json.loads(result.stdout)["documents"] == 1


def test_a_target_coverage_becomes_a_policy(inkveil, tmp_path):
    command = "eval gold --system rules --policy strict --thresholds 0.1,0.4 --write-policy p.toml --target-coverage"
    unreached = inkveil(f"{command} 99%")
    assert (unreached.exit_code, (tmp_path / "p.toml").exists()) == (1, False)
    assert "the most is 0.75" in unreached.stderr
    assert inkveil(f"{command} 70%").exit_code == 0
    assert Policy.load(tmp_path / "p.toml") == Policy(labels=Policy.load("strict").labels, threshold=0.4)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("eval absent --predictions found", "absent"),
        ("eval gold --predictions other", "no prediction for id 'a'"),
        ("eval gold --predictions found --system rules", "not both"),
        ("eval gold --system ruls", "Did you mean 'rules'"),
        ("eval gold --system found", "not a model's folder"),
        ("eval gold --predictions found --html gold", "would be overwritten"),
        ("eval gold --predictions found --html nowhere/page.html", "cannot be written"),
        ("eval gold --predictions found --write-policy p.toml", "needs --target-coverage"),
        ("eval gold --predictions found --thresholds 0.1;0.2", "commas"),
        ("convert gold --to conl", "Did you mean 'conll'"),
        ("convert gold -o gold", "would be overwritten"),
        ("blind measure gold --predictions found", "not frozen"),
        ("blind verify", "chain.jsonl"),
    ],
)
def test_bad_usage_exits_2_and_prints_no_result(inkveil, line, cause):
    result = inkveil(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_lenient_mode_says_what_it_counted(inkveil):
    shown = inkveil("eval gold --predictions other --lenient").stdout
    assert "missing_prediction 1" in shown
    assert "unknown_prediction 1" in shown


def test_convert_prints_all_or_nothing(inkveil, tmp_path):
    assert inkveil("convert gold --to conll --scheme biluo").stdout.startswith("Zelda\tU-PERSON\nwrote\tO\n")
    assert inkveil("convert gold --to label-studio -o tasks.json.gz").exit_code == 0
    assert json.loads(inkveil("convert tasks.json.gz").stdout)["spans"] == SPANS
    (tmp_path / "twice").write_text(((tmp_path / "gold").read_text() + "\n") * 2)
    failed, lenient = inkveil("convert twice"), inkveil("convert twice --lenient")
    assert (failed.exit_code, failed.stdout) == (2, "")
    assert (len(lenient.stdout.splitlines()), "duplicate_id 1" in lenient.stderr) == (2, True)


def test_a_blind_run(inkveil, tmp_path):
    assert inkveil("blind freeze gold").exit_code == 0
    first, second = (inkveil("blind measure gold --system rules --training gold") for _ in range(2))
    assert ("75.00%" in first.stdout, "1 are identical" in first.stdout, "PERSON" in first.stdout) == (
        True,
        True,
        False,
    )
    assert (second.exit_code, second.stdout) == (2, "")
    assert "Entries: 2" in inkveil("blind verify").stdout
    (tmp_path / "gold").write_text("changed")
    assert inkveil("blind verify").exit_code == 1
