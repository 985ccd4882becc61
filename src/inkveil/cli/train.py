"""`inkveil train`: train a tagger and save it as a model folder."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inkveil.errors import InputError
from inkveil.extras import require

if TYPE_CHECKING:
    from inkveil.train.loop import RoundReport


class Kind(StrEnum):
    TAGGER = "tagger"


def train(
    data: Annotated[Path, typer.Argument(help="Labelled documents: a file that `eval` reads, or a folder of them.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model folder to write.")],
    kind: Annotated[Kind, typer.Option(help="What to train.")] = Kind.TAGGER,
    base: Annotated[
        str | None,
        typer.Option(help="A shipped network, a model folder or an XLM-R-style encoder.", show_default="balanced"),
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="The most passes over DATA.", show_default="4")] = None,
    learning_rate: Annotated[float | None, typer.Option(min=1e-8, help="The peak rate.", show_default="1e-4")] = None,
    label: Annotated[list[str] | None, typer.Option(metavar="THEIRS=OURS", help="Rename a label of DATA.")] = None,
    recipe: Annotated[
        list[str] | None,
        typer.Option(help="Rebuild this shipped network. DATA then holds train/, negatives/ and unlabelled/."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Seeds the weights and the order of the data.")] = 1,
    work: Annotated[Path | None, typer.Option(help="Where checkpoints go.", show_default="OUTPUT.work")] = None,
) -> None:
    """Train a tagger, on a GPU if there is one. Run the same command again to resume."""
    for module in ("torch", "onnx", "safetensors", "huggingface_hub"):
        require(module, extra="train")
    from inkveil.train.finetune import Settings, train_tagger
    from inkveil.train.recipes import Workshop

    if not data.exists():
        raise InputError(f"{data}: no such file or folder")
    if output.exists() and not output.is_dir():
        raise InputError(f"{output}: is a file, and the model needs a folder")
    work = work or Path(f"{output.resolve()}.work")
    if recipe:
        if base or epochs or learning_rate or label:
            raise InputError("--recipe fixes the base, epochs, learning rate and labels; leave those options out")
        Workshop(data, work, seed, _report).build(recipe, output)
    else:
        settings = Settings(
            base or Settings.base, epochs or Settings.epochs, learning_rate, seed, _renames(label or [])
        )
        train_tagger(data, output, work, settings, lambda report: _report(kind.value, report))
    typer.echo(f"Saved {output}. Use it with: inkveil mask --model {output}", err=True)


def _renames(pairs: list[str]) -> dict[str, str]:
    if odd := [pair for pair in pairs if "=" not in pair]:
        raise InputError(f"--label {odd[0]}: write it as THEIRS=OURS, such as PER=PERSON")
    return dict(pair.rsplit("=", 1) for pair in pairs)


def _report(name: str, report: "RoundReport") -> None:
    losses = f"loss {report.loss:.4f}, validation loss {report.validation_loss:.4f}"
    typer.echo(f"{name}: round {report.number} of {report.rounds}, {losses}", err=True)
