import gzip
import json
import subprocess
import sys
from pathlib import Path

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def run(script, *arguments):
    return subprocess.check_output([sys.executable, BENCHMARKS / script, *arguments], text=True)


def test_accuracy_rewrites_only_its_part_of_the_page(tmp_path):
    span = {"start": 0, "end": 14, "label": "MAIL", "identifier": "DIRECT", "entity_id": "1"}
    for source in ("fresh", "meddocan", "tab"):
        row = {"id": "a", "text": "ab@example.org ok", "source": source, "spans": [span]}
        (tmp_path / f"{source}.en.jsonl.gz").write_bytes(gzip.compress(json.dumps(row).encode()))
        (tmp_path / f"{source}.en.jsonl").write_text('{"id": "a", "spans": [[0, 6]]}')
    (scope := tmp_path / "scope.json").write_text('{"*": {"direct": ["MAIL"]}}')
    (page := tmp_path / "page.md").write_text("above\n<!-- accuracy -->\nstale\n<!-- /accuracy -->\nbelow\n")
    run("accuracy.py", tmp_path, scope, tmp_path, "--tier", "rules", "--page", page)
    lines = page.read_text("utf-8").splitlines()
    assert (lines[:2], lines[-2:]) == (["above", "<!-- accuracy -->"], ["<!-- /accuracy -->", "below"])
    assert "stale" not in lines
    assert "| fresh.en | 41.67 / 0.00 | 100.00 / 0.00 |" in lines
    assert "| meddocan.en † | 41.67 / 0.00 | 100.00 / 0.00 |" in lines
    assert "| tab.en † | 0.00 / – / 0.00 | 100.00 / – / 0.00 |" in lines


def test_scoring_runs():
    assert run("scoring.py", "--documents", "20").startswith("20 documents, 200 gold spans")
