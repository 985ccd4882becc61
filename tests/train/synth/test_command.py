import json

import typer
from typer.testing import CliRunner

from inkveil.cli.synth import synth
from inkveil.errors import InputError


def run(*arguments):
    app = typer.Typer()
    app.command()(synth)
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def test_rows_are_json_lines(template_folder):
    result = run(2, "--templates", template_folder("Hi {{PERSON|Zoë}}"), "--split", "all", "--no-noise")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert len({row.pop("id") for row in rows}) == 2
    assert rows[0].pop("template").startswith("en/own/")
    assert rows[0] == {
        "text": "Hi Zoë",
        "lang": "en",
        "source": "synth",
        "spans": [{"start": 3, "end": 6, "label": "PERSON"}],
    }


def test_a_file_gets_what_standard_output_would(tmp_path):
    arguments = (6, "--seed", 4, "--lang", "de,en")
    run(*arguments, "-o", tmp_path / "out.jsonl")
    written = (tmp_path / "out.jsonl").read_bytes()
    assert written == run(*arguments).stdout_bytes
    assert [json.loads(line)["lang"] for line in written.splitlines()] == ["de", "en"] * 3


def test_a_bad_template_writes_nothing(template_folder, tmp_path):
    result = run("--templates", template_folder("{{nmae}}"), "-o", tmp_path / "out.jsonl")
    assert isinstance(result.exception, InputError)
    assert not (tmp_path / "out.jsonl").exists()
