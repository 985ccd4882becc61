import hashlib
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import chdir

import nbformat
import pytest
from nbclient import NotebookClient
from typer.testing import CliRunner

from inkveil import Anonymizer
from inkveil.cli import app
from inkveil.evaluate import Annotation, Document, write_documents

pytestmark = pytest.mark.heavy


def inkveil(*arguments):
    return CliRunner().invoke(app, ["train", *map(str, arguments)])


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A bundle, and the result of running its notebook in another folder."""
    home = tmp_path_factory.mktemp("home")
    (away := home / "away").mkdir()
    documents = [Document(str(n), f"Box {n} is on shelf teal.", (Annotation(20, 24, "hue"),)) for n in range(100, 300)]
    write_documents(documents, home / "boxes.jsonl")
    with chdir(home):
        made = inkveil("boxes.jsonl", "--bundle", "job.zip", "--base", "fast", "--epochs", 8, "--label", "hue=SHADE")
    assert made.exit_code == 0 and "holds your training text" in made.stderr
    shutil.copy(home / "job.zip", away)
    with zipfile.ZipFile(away / "job.zip") as archive:
        notebook = nbformat.reads(archive.read("train.ipynb").decode(), as_version=4)
    nbformat.validate(notebook)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PIP_NO_INDEX", "1")  # so that the test can change nothing that is installed
        NotebookClient(notebook, timeout=900, startup_timeout=300, resources={"metadata": {"path": away}}).execute()
    shutil.copy(away / "job-result.zip", home)
    return home


def rewritten(source, target, name, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for entry in old.namelist():
            new.writestr(entry, change(old.read(entry)) if entry == name else old.read(entry))
    return target


def test_the_round_trip(home, tmp_path):
    assert inkveil("--import", home / "job-result.zip", "--bundle", home / "job.zip", "-o", tmp_path).exit_code == 0
    masked = Anonymizer(taggers=[tmp_path]).anonymize("Box 777 is on shelf teal. Ask Maren Okonjo.").text
    assert masked == "Box 777 is on shelf [SHADE]. Ask [PERSON]."


def test_an_installed_inkveil_makes_the_same_wheel(home, tmp_path):
    (runtime,) = home.glob("away/inkveil-*/runtime")
    code = "import pathlib, inkveil.train.bundle.wheel as w; w.write_wheel(pathlib.Path()); print(w.__file__)"
    environment = os.environ | {"PYTHONPATH": str(runtime)}
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.stdout.startswith(str(runtime))
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.read_bytes() == (runtime.parent / wheel.name).read_bytes()


def test_the_sums_cover_every_file(home):
    with zipfile.ZipFile(home / "job.zip") as archive:
        names = set(archive.namelist()) - {"SHA256SUMS"}
        lines = {f"{hashlib.sha256(archive.read(name)).hexdigest()}  {name}" for name in names}
        assert set(archive.read("SHA256SUMS").decode().splitlines()) == lines


def test_altered_data_is_not_trained_on(home, tmp_path):
    with zipfile.ZipFile(home / "job.zip") as archive:
        archive.extractall(tmp_path)
    next(tmp_path.glob("inputs/*/boxes.jsonl")).write_text("{}")
    run = subprocess.run([sys.executable, "train.py"], cwd=tmp_path, capture_output=True, text=True)
    assert "boxes.jsonl is missing or was altered" in run.stderr
    assert not (tmp_path / "runtime").exists()


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("result.json", lambda content: content.replace(b'"bundle": "', b'"bundle": "0'), "was not trained from"),
        ("result.json", lambda content: content.replace(b'"tagger.onnx', b'"../tagger.onnx'), "not hold a model"),
        ("result.json", lambda _content: b"[]", "is damaged"),
        ("model/tagger.onnx", lambda content: content[:-1], "was altered"),
    ],
)
def test_another_result_is_refused(home, tmp_path, name, change, message):
    result = rewritten(home / "job-result.zip", tmp_path / "result.zip", name, change)
    refused = inkveil("--import", result, "--bundle", home / "job.zip", "-o", tmp_path / "model")
    assert refused.exit_code == 2 and message in refused.stderr
    assert list(tmp_path.iterdir()) == [result]
