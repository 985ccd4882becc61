import json
from functools import partial

import pytest

from inkveil.corpus.filters.toxicity import ToxicityModel
from inkveil.corpus.toxicity import fitting, recipe
from inkveil.corpus.toxicity.__main__ import main

pytestmark = pytest.mark.heavy


def test_the_command_trains_a_model_that_the_filter_reads(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(recipe, "Recipe", partial(recipe.Recipe, width=16, layers=1))
    monkeypatch.setattr(fitting, "_AVERAGING", 0.5)
    rows = [{"text": f"A {word} for table {n}", "label": word} for n in range(50) for word in ("turnip", "cake")]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    sources = tmp_path / "sources.toml"
    sources.write_text('[sources.a]\nfiles = ["a.jsonl"]\ntoxic = ["turnip"]\nrows = { toxic = 1500, harmless = 1500 }')
    arguments = [str(tmp_path), "-o", str(tmp_path / "model"), "--sources", str(sources), "--epochs", "2"]
    assert main(arguments) == 0
    model = ToxicityModel(tmp_path / "model")
    assert model.odds("A turnip for table 77") > 5 * model.odds("A cake for table 77")
    assert main(arguments) == 2
    assert "is in use" in capsys.readouterr().err
