import json
import re
from pathlib import Path

import pytest

from inkveil.cli import view

TEXT = "Grüße 🙂\r\n\rTo: anna@example.org\nand bert@example.org"


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_pipe_gets_json_lines_without_values(cli):
    result = cli("detect", stdin=TEXT.encode("utf-16"))
    first, second = rows(result)
    assert list(first) == ["format", "path", "line", "column", "start", "end", "label", "subtype", "score", "source"]
    assert first.items() >= {"format": 1, "path": "-", "line": 3, "column": 5, "label": "EMAIL"}.items()
    assert (second["line"], TEXT[second["start"] : second["end"]]) == (4, "bert@example.org")
    assert result.exit_code == 0


@pytest.mark.parametrize("format", ["jsonl", "list"])
def test_values_appear_only_when_asked_for(cli, format):
    assert "anna" not in cli("detect", "--format", format, "--explain", stdin=TEXT).output
    assert "anna@example.org" in cli("detect", "--format", format, "--values", stdin=TEXT).stdout


@pytest.mark.parametrize("format", ["view", "list"])
def test_explain_gives_stage_and_reason(cli, format):
    row = rows(cli("detect", "--explain", stdin=TEXT))[0]
    shown = cli("detect", "--explain", "--format", format, stdin=TEXT).stdout
    assert row["reason"]
    assert f"{row['source']}, score {row['score']:.2f}: {row['reason']}" in shown


@pytest.mark.parametrize(
    ("paths", "status"), [(["clean"], 0), (["clean", "found"], 1), (["binary"], 2), (["binary", "found"], 2)]
)
def test_check(cli, write, paths, status):
    write({"clean": "nothing here", "found": TEXT, "binary": b"\0\1\2\0\0\7\0"})
    result = cli("detect", "--check", *paths)
    assert result.exit_code == status
    assert [row["path"] for row in rows(result)] == ["found"] * 2 * paths.count("found")


def test_the_pre_commit_hook(cli, write):
    hooks = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()
    write({"a.txt": TEXT})
    result = cli(*re.search("entry: inkveil (.*)", hooks)[1].split(), "a.txt")
    assert result.exit_code == 1
    assert [line.split()[:2] for line in result.stdout.splitlines()] == [
        ["a.txt:3:5:", "EMAIL"],
        ["a.txt:4:5:", "EMAIL"],
    ]


def test_a_report_file(cli, write, tree):
    write({"a.txt": TEXT})
    assert cli("detect", "a.txt", "-o", "a.txt").exit_code == 2
    assert cli("detect", "missing.txt", "-o", "report").exit_code == 2
    assert list(tree()) == ["a.txt"]
    assert cli("detect", "a.txt", "-o", "report").stdout == ""
    assert tree()["report"] == cli("detect", "a.txt").stdout


def test_a_terminal_gets_the_coloured_text(cli, monkeypatch):
    monkeypatch.setattr(view, "is_terminal", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[7manna@example.org\x1b[0m" in cli("detect", stdin=TEXT).stdout
    monkeypatch.setenv("NO_COLOR", "1")
    result = cli("detect", stdin=TEXT)
    assert result.stdout == "Grüße 🙂\n\nTo: ⟦anna@example.org|EMAIL⟧\nand ⟦bert@example.org|EMAIL⟧\n"
    assert "found 2 values in 1 file" in result.stderr


def test_the_view_obeys_nothing_in_the_text(cli):
    result = cli("detect", "--format", "view", stdin="[red]a[/b] :smile: \x1b[2J \x9b \u202e b\x08")
    assert result.stdout == "[red]a[/b] :smile: \\x1b[2J \\x9b \\u202e b\\x08\n"


@pytest.mark.parametrize("format", ["view", "jsonl", "list"])
def test_odd_file_names_are_harmless(cli, write, format):
    write({"docs/\x1b[2J\n\x9b\u2028.txt": TEXT, "docs/\x1b[2J.png": b"\x89PNG"})
    result = cli("detect", "docs", "--format", format)
    assert "EMAIL" in result.stdout
    assert not set(result.stdout + result.stderr) & set("\x1b\x9b\u2028")


def test_a_long_text_is_shown_in_excerpts(cli):
    text = "calm\n" * 3000 + "- " * 100 + "anna@example.org, bert@example.org" + " -" * 100 + "\nend"
    marked = "⟦anna@example.org|EMAIL⟧, ⟦bert@example.org|EMAIL⟧"
    shown = cli("detect", "--format", "view", stdin=text).stdout
    assert shown == f"standard input\n  3001  …{'- ' * 30}{marked}{' -' * 30}…\n\n"
