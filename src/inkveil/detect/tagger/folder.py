"""A model folder: networks that share one vocabulary, and a manifest of their SHA-256 sums."""

import hashlib
import json
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from inkveil.detect.tagger.vocabulary import TABLES, TOKENIZER, Vocabulary
from inkveil.errors import ModelError

FORMAT = 1
MANIFEST = "manifest.json"
SHIPPED = Path(__file__).parents[2] / "models"
_REMEDY = "Reinstall inkveil, or restore the model folder."


def network_files(name: str) -> tuple[str, str]:
    """The int8 graph with its weights, and the graph for GPUs, which reads its weights from the first."""
    return f"{name}.onnx", f"{name}.gpu.onnx"


class ModelFolder:
    """Opening one checks every file in its manifest, so that damage shows whichever network is asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        manifest_path = path / MANIFEST
        try:
            self.manifest: dict[str, Any] = json.loads(manifest_path.read_bytes())
            if self.manifest["format"] != FORMAT:
                raise ModelError(f"{manifest_path}: has format {self.manifest['format']}; upgrade inkveil to read it")
            self.networks: dict[str, dict[str, Any]] = dict(self.manifest["networks"])
            self._sums: dict[str, str] = dict(self.manifest["files"])
        except OSError as error:
            raise ModelError(f"{manifest_path}: cannot be read ({error.strerror}). {_REMEDY}") from None
        except (ValueError, KeyError, TypeError):
            raise ModelError(f"{manifest_path}: is not a model manifest. {_REMEDY}") from None
        needed = {TOKENIZER, TABLES, *(file for name in self.networks for file in network_files(name))}
        if not self.networks or needed != set(self._sums):
            raise ModelError(f"{manifest_path}: does not list the files that its networks need. {_REMEDY}")
        for name, expected in self._sums.items():
            self._check(name, expected)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.load(self.path)

    def digest(self, network: str) -> str:
        """One sum for all that a network's answers depend on."""
        sums = (self._sums[name] for name in (TOKENIZER, TABLES, network_files(network)[0]))
        return hashlib.sha256(" ".join(sums).encode()).hexdigest()

    def _check(self, name: str, expected: str) -> None:
        try:
            with (self.path / name).open("rb") as file:
                actual = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise ModelError(f"{self.path / name}: cannot be read ({error.strerror}). {_REMEDY}") from None
        if actual != expected:
            raise ModelError(f"{self.path / name}: its SHA-256 sum is not the manifest's, so it was altered. {_REMEDY}")


def open_folder(path: Path) -> ModelFolder:
    """Shares one checked folder, with its large table, among callers for as long as its files stay untouched."""
    try:
        states = ((file.name, file.stat()) for file in path.iterdir())
        return _shared(path.resolve(), frozenset((name, s.st_size, s.st_ctime_ns, s.st_mtime_ns) for name, s in states))
    except OSError:
        return ModelFolder(path)  # which words the error


@lru_cache(maxsize=2)
def _shared(path: Path, _state: object) -> ModelFolder:
    return ModelFolder(path)
