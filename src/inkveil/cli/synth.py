"""`inkveil synth`: write generated, labelled documents."""

import json
import sys
from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from inkveil.textio import atomic_output


class Split(StrEnum):
    TRAIN = "train"
    TEST = "test"
    ALL = "all"


def synth(
    count: Annotated[int, typer.Argument(min=0, help="How many documents to write.")] = 1000,
    seed: Annotated[int, typer.Option(help="The same seed gives the same documents.")] = 0,
    lang: Annotated[
        list[str] | None, typer.Option(help="en, de, fr, it or es. Repeat it or use commas.", show_default="all five")
    ] = None,
    split: Annotated[Split, typer.Option(help="A tenth of the templates are kept for 'test'.")] = Split.TRAIN,
    templates: Annotated[
        Path | None, typer.Option(help="A folder of LANG/NAME.txt templates to use instead of the shipped ones.")
    ] = None,
    no_noise: Annotated[bool, typer.Option("--no-noise", help="Add no typos, OCR faults or case changes.")] = False,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")] = None,
) -> None:
    """Generate labelled documents about invented people, as JSON Lines."""
    from inkveil.train.synth import LANGUAGES, generate

    languages = [code.strip() for codes in lang for code in codes.split(",")] if lang else LANGUAGES
    documents = generate(
        count, seed=seed, languages=languages, split=split.value, templates=templates, noise=not no_noise
    )
    with atomic_output(output) if output else nullcontext(sys.stdout.buffer) as file:
        for document in documents:
            row = {
                "id": document.id,
                "text": document.text,
                "lang": document.lang,
                "source": "synth",
                "template": document.template,
                "spans": [{"start": span.start, "end": span.end, "label": span.label} for span in document.spans],
            }
            file.write(json.dumps(row, ensure_ascii=False).encode() + b"\n")
