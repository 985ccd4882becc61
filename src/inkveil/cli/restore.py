"""`inkveil restore`: put the real values back."""

from contextlib import closing
from typing import Annotated

import typer

from inkveil.cli import options, secret
from inkveil.cli.batch import Job
from inkveil.cli.failures import Status
from inkveil.cli.messages import count, say
from inkveil.cli.rewriting import InPlace, Output, Rewriting
from inkveil.cli.sources import select
from inkveil.replace.keys import Secret, required
from inkveil.replace.scope import Scope

_MOST_LISTED, _LONGEST_LISTED = 5, 40


def restore(
    paths: options.Paths = None,
    output: Output = None,
    in_place: InPlace = False,
    check: Annotated[bool, typer.Option("--check", help="Exit with status 1 if a stand-in is unknown.")] = False,
    encoding: options.Encoding = None,
    exclude: options.Exclude = None,
    vault: secret.VaultFile = None,
    scope: secret.ScopeName = None,
    key_file: secret.KeyFile = None,
) -> None:
    """Turn stand-ins back into their values, in masked text or in a reply to it. Only `encrypt` needs no vault."""
    selection = secret.protect(select(paths, exclude, output=output), output, vault, key_file)
    rewriting = Rewriting(selection, output=output, in_place=in_place, encoding=encoding)
    key = required(Secret.find(secret.read_key(key_file)), "restoring")
    unknown: list[str] = []

    def change(job: Job) -> tuple[bytes, int]:
        restorer = issued.restorer_for(job.file.text)
        text = restorer.finish(job.file.text)
        if left := list(dict.fromkeys(restorer.unknown)):
            unknown.extend(left)
            listed = ", ".join(each[:_LONGEST_LISTED] for each in left[:_MOST_LISTED])
            hint = "Is --scope the same as for mask?" if vault else "Is --vault missing, or the key or --scope another?"
            say(f"warning: {job.source.name}: left {count(len(left), 'unknown stand-in')}, such as {listed}. {hint}")
        return job.file.encode(text, restorer.spans), len(restorer.spans)

    with closing(Scope.open(scope, key, vault, create=False)) as issued:
        rewriting.run(change, doing="Restoring", done="restored")
    if check and unknown:
        raise typer.Exit(Status.FINDINGS)
