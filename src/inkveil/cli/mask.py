"""`inkveil mask`: replace personal data."""

from typing import Annotated

import typer

from inkveil.cli import options, secret
from inkveil.cli.batch import Job
from inkveil.cli.rewriting import InPlace, Output, Rewriting
from inkveil.cli.sources import select
from inkveil.policy import OPERATORS


def mask(
    paths: options.Paths = None,
    output: Output = None,
    in_place: InPlace = False,
    encoding: options.Encoding = None,
    exclude: options.Exclude = None,
    policy: options.PolicyName = "default",
    tier: options.TierName = options.Tier.BALANCED,
    model: options.Models = None,
    lang: options.Lang = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    operator: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            help=f"What replaces a value, unless the policy says: {', '.join(OPERATORS)}.",
            rich_help_panel=secret.PANEL,
        ),
    ] = "placeholder",
    vault: secret.VaultFile = None,
    scope: secret.ScopeName = None,
    key_file: secret.KeyFile = None,
) -> None:
    """Replace personal data in text. Every other byte stays as it was."""
    selection = secret.protect(select(paths, exclude, output=output), output, vault, key_file)
    rewriting = Rewriting(selection, output=output, in_place=in_place, encoding=encoding)
    anonymizer = options.build_anonymizer(
        policy=policy,
        tier=tier,
        models=model,
        threads=threads,
        device=device,
        operator=operator,
        key=secret.read_key(key_file),
        vault=vault,
        scope=scope,
    )

    def change(job: Job) -> tuple[bytes, int]:
        result = anonymizer.anonymize(job.file.text, lang=lang, progress=job.advance)
        # The mappings have to be on disk before the text that needs them, above all with --in-place.
        anonymizer.close()
        return job.file.encode(result.text, result.spans), len(result.spans)

    rewriting.run(change, doing="Masking", done="masked")
