"""The command that trains the toxicity classifier."""

import argparse
import sys
from pathlib import Path

from inkveil.errors import InkveilError, InputError
from inkveil.extras import require


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m inkveil.corpus.toxicity", description="Train the toxicity classifier.")
    parser.add_argument("data", type=Path, help="the folder that holds the sources' files")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new or empty folder for the model")
    parser.add_argument("--sources", type=Path, default=Path(__file__).with_name("sources.toml"), help="what to read")
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    given = parser.parse_args(arguments)
    try:
        if min(given.epochs, given.threads) < 1:
            raise InputError("--epochs and --threads must be at least 1")
        if given.output.exists() and (not given.output.is_dir() or any(given.output.iterdir())):
            raise InputError(f"{given.output}: is in use; choose a new folder")
        require("onnx", extra="train")
        require("torch", extra="train").set_num_threads(given.threads)
        from inkveil.corpus.toxicity.recipe import Recipe, train

        train(given.data, given.sources, given.output, Recipe(given.epochs, given.seed), _say)
    except InkveilError as error:
        _say(f"error: {error}")
        return 2 if isinstance(error, InputError) else 3
    return 0


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.exit(main())
