import os
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from inkveil.cli import app


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run a command line in this process, in an empty folder, on tier `rules` unless another is named."""
    monkeypatch.chdir(tmp_path)
    for name in ("NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)

    def invoke(command, *arguments, stdin=b""):
        return CliRunner().invoke(app, [command, "--tier", "rules", *map(str, arguments)], input=stdin)

    return invoke


@pytest.fixture
def write(tmp_path):
    def write_files(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    return write_files


@pytest.fixture
def tree(tmp_path):
    """Every file under a folder, with its content, and every empty folder."""

    def read_tree(folder="."):
        root = tmp_path / folder
        found = {}
        for parent, folders, files in os.walk(root):
            place = Path(parent).relative_to(root)
            found |= {(place / name).as_posix(): Path(parent, name).read_bytes().decode("latin-1") for name in files}
            if not folders and not files and place.name:
                found[f"{place.as_posix()}/"] = None
        return found

    return read_tree


@pytest.fixture
def program():
    return [sys.executable, "-m", "inkveil"]
