"""The base install, as a user gets it: in a clean environment, away from the source, without PyTorch or a socket."""

import json
import os
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

import inkveil

pytestmark = pytest.mark.heavy

ROOT = Path(__file__).parents[1]
# No rule finds this name, so it shows that the model ran.
TEXT = "We asked Eleanor Whitcombe to write to e.w@example.org."
MASKED = "We asked [PERSON] to write to [EMAIL]."

COMMAND_WITHOUT_SOCKETS = """
import os, sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(99))
from inkveil.cli import main
main()
"""


def run(*command, cwd, stdin="", **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "GIT_"))}
    done = subprocess.run(command, cwd=cwd, input=stdin, env=inherited | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the files as they are now, so that uncommitted changes are tested too."""
    folder = tmp_path_factory.mktemp("source")
    shutil.copytree(ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitattributes", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    for command in (("init",), ("add", "."), (*identity, "commit", "-m", "Snapshot")):
        run("git", *command, cwd=folder, GIT_CONFIG_GLOBAL=os.devnull)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", source, cwd=folder)
    (built,) = folder.glob("inkveil-*.whl")
    return built


@pytest.fixture(scope="module", params=["wheel", "git"])
def scripts(request, source, tmp_path_factory):
    """The scripts folder of a new environment that holds inkveil and its requirements alone."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    scripts = folder / ("Scripts" if os.name == "nt" else "bin")
    requirement = request.getfixturevalue("wheel") if request.param == "wheel" else f"git+{source.as_uri()}"
    # Git for Windows converts line ends by default, which must not spoil the model's sums.
    autocrlf = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.autocrlf", "GIT_CONFIG_VALUE_0": "true"}
    run(scripts / "python", "-m", "pip", "install", "--no-compile", requirement, cwd=folder, **autocrlf)
    yield scripts
    shutil.rmtree(folder)


def test_the_wheel_holds_the_licence_the_type_marker_and_the_model(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
        manifest = json.loads(archive.read("inkveil/models/manifest.json"))
    assert {"inkveil/py.typed", f"inkveil-{inkveil.__version__}.dist-info/licenses/LICENSE"} <= names
    assert {f"inkveil/models/{file}" for file in manifest["files"]} <= names


def test_the_command_masks_with_the_default_tier(scripts, tmp_path):
    assert run(scripts / "inkveil", "--version", cwd=tmp_path) == f"inkveil {inkveil.__version__}\n"
    assert run(scripts / "inkveil", "mask", cwd=tmp_path, stdin=TEXT) == MASKED


def test_the_library_masks_from_the_installed_copy(scripts, tmp_path):
    program = "import inkveil; print(inkveil.mask(input()), inkveil.__file__, sep='\\n')"
    masked, file = run(scripts / "python", "-c", program, cwd=tmp_path, stdin=TEXT).splitlines()
    assert masked == MASKED
    assert Path(file).resolve().is_relative_to(scripts.parent.resolve())


def test_there_is_no_pytorch(scripts, tmp_path):
    listing = json.loads(run(scripts / "python", "-m", "pip", "list", "--format=json", cwd=tmp_path))
    installed = {package["name"].lower() for package in listing}
    assert "onnxruntime" in installed
    assert not installed & {"torch", "transformers", "huggingface-hub", "huggingface_hub"}


def test_masking_opens_no_socket(scripts, tmp_path):
    # The audit hook sees Python's sockets. On Linux, strace also sees those of compiled libraries.
    trace = tmp_path / "trace"
    tracer = ("strace", "-f", "-e", "trace=socket,connect", "-o", trace) if sys.platform == "linux" else ()
    assert run(*tracer, scripts / "python", "-c", COMMAND_WITHOUT_SOCKETS, "mask", cwd=tmp_path, stdin=TEXT) == MASKED
    if tracer:
        calls = trace.read_text()
        assert "exited with 0" in calls
        assert "socket(" not in calls
        assert "connect(" not in calls
