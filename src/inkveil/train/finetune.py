"""Train a tagger on the user's own documents."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from math import ceil
from pathlib import Path
from random import Random

import torch

from inkveil.detect.tagger.folder import MANIFEST, SHIPPED, ModelFolder
from inkveil.detect.tagger.vocabulary import Vocabulary
from inkveil.errors import InputError
from inkveil.train.batches import batches_of, windows_of
from inkveil.train.export import load_network, save_network
from inkveil.train.loop import RoundReport, Schedule, fit
from inkveil.train.mixture import Mixture, Part, hold_out
from inkveil.train.networks import Network
from inkveil.train.pretrained import Encoder
from inkveil.train.recipes import ROUND_CHARACTERS
from inkveil.train.smoothing import smoothing_factors
from inkveil.train.sources import Source, data_digest, read_sources
from inkveil.train.targets import CLASSES
from inkveil.train.vocabulary import trim_vocabulary

NETWORK = "tagger"
_VALIDATION_SHARE, _MOST_VALIDATION_CHARACTERS = 0.1, 100_000
_GENERATED_PER_CHARACTER = 0.5  # generated text keeps alive the labels that the user's data lacks
_VOCABULARY_SIZE = 72_000
_BATCH, _PATIENCE = 700, 2


@dataclass(frozen=True)
class Settings:
    base: str = "balanced"
    epochs: int = 4
    learning_rate: float | None = None
    seed: int = 1
    renames: Mapping[str, str] = field(default_factory=dict)


def train_tagger(
    data: Path, output: Path, work: Path, settings: Settings, report: Callable[[RoundReport], None]
) -> None:
    if (output / MANIFEST).exists() and set(ModelFolder(output).networks) != {NETWORK}:
        raise InputError(f"{output}: holds other networks; choose a new folder")
    sources = read_sources(data, settings.renames)
    characters = sum(source.characters for source in sources)
    training, validation = hold_out(sources, min(_VALIDATION_SHARE, _MOST_VALIDATION_CHARACTERS / characters))
    if not any(example.text.strip() for example in validation):
        raise InputError(f"{data}: needs at least two documents with text, since some are held out for validation")
    torch.manual_seed(settings.seed)
    network, vocabulary = _start(settings.base, training)

    per_round = min(characters, ROUND_CHARACTERS)
    mixture = Mixture([Part(training, per_round)], per_round * _GENERATED_PER_CHARACTER, settings.seed)
    rate = settings.learning_rate or (1e-4 if network.architecture.family == "transformer" else 1e-3)
    schedule = Schedule(ceil(settings.epochs * characters / per_round), rate, patience=_PATIENCE)
    description = {"settings": asdict(settings) | {"base": Path(settings.base).name}, "data": data_digest([data])}
    held_out = batches_of(windows_of(validation, vocabulary), vocabulary, _BATCH, Random(0))
    work.mkdir(parents=True, exist_ok=True)
    checkpoint = work / f"{NETWORK}.pt"
    for round_report in fit(
        network,
        lambda number: batches_of(windows_of(mixture.examples(number), vocabulary), vocabulary, _BATCH, Random(number)),
        held_out,
        schedule,
        checkpoint,
        json.dumps(description),
    ):
        report(round_report)
    save_network(output, NETWORK, network, vocabulary, description, smoothing_factors(network, held_out))
    checkpoint.unlink()
    if not any(work.iterdir()):
        work.rmdir()


def _start(base: str, sources: list[Source]) -> tuple[Network, Vocabulary]:
    """A shipped network, a model folder of ours, or a Hugging Face encoder."""
    if (Path(base) / MANIFEST).exists():
        folder = ModelFolder(Path(base))
        return load_network(folder, next(iter(folder.networks))), folder.vocabulary
    if base in (shipped := ModelFolder(SHIPPED)).networks:
        return load_network(shipped, base), shipped.vocabulary
    encoder = Encoder(base)
    texts = (example.text for source in sources for example in source.examples)
    return encoder.network(len(CLASSES)), trim_vocabulary(
        encoder.tokenizer, encoder.embeddings, texts, _VOCABULARY_SIZE
    )
