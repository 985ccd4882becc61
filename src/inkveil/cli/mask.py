"""`inkveil mask`: replace personal data."""

from typing import Annotated

import typer

from inkveil.cli import options
from inkveil.cli.batch import Job
from inkveil.cli.rewriting import Rewriting
from inkveil.cli.sources import select


def mask(
    paths: options.Paths = None,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="PATH", help="The file to write, or the folder for several inputs."),
    ] = None,
    in_place: Annotated[bool, typer.Option("--in-place", help="Overwrite the inputs, with no backup.")] = False,
    encoding: options.Encoding = None,
    exclude: options.Exclude = None,
    policy: options.PolicyName = "default",
    tier: options.TierName = options.Tier.BALANCED,
    model: options.Models = None,
    lang: options.Lang = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
) -> None:
    """Replace personal data in text. Every other byte stays as it was."""
    rewriting = Rewriting(select(paths, exclude, output=output), output=output, in_place=in_place, encoding=encoding)
    anonymizer = options.build_anonymizer(policy=policy, tier=tier, models=model, threads=threads, device=device)

    def change(job: Job) -> tuple[bytes, int]:
        result = anonymizer.anonymize(job.file.text, lang=lang, progress=job.advance)
        return job.file.encode(result.text, result.spans), len(result.spans)

    rewriting.run(change, doing="Masking", done="masked")
