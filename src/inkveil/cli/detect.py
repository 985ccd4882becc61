"""`inkveil detect`: report personal data and change nothing."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Annotated

import typer

from inkveil.cli import findings, options, view
from inkveil.cli.batch import Batch, Job
from inkveil.cli.failures import Status
from inkveil.cli.sources import select
from inkveil.cli.targets import single_target
from inkveil.span import Span
from inkveil.textio import Outputs


class Format(StrEnum):
    VIEW = "view"
    JSONL = "jsonl"
    LIST = "list"


def detect(
    paths: options.Paths = None,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output.")
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option(
            help="The marked text, JSON Lines, or path:line:column lines.",
            show_default="view on a terminal, else jsonl",
        ),
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Say which stage found each span, and why.")] = False,
    values: Annotated[bool, typer.Option("--values", help="Put the personal data itself in jsonl and list.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Exit with status 1 if anything is found.")] = False,
    encoding: options.Encoding = None,
    exclude: options.Exclude = None,
    policy: options.PolicyName = "default",
    tier: options.TierName = options.Tier.BALANCED,
    model: options.Models = None,
    lang: options.Lang = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
) -> None:
    """Show the personal data in text, and change nothing."""
    selection = select(paths, exclude)
    target = single_target(selection, output)
    anonymizer = options.build_anonymizer(policy=policy, tier=tier, models=model, threads=threads, device=device)
    format = format or (Format.VIEW if target is None and view.is_terminal() else Format.JSONL)
    page = view.View(colour=target is None and view.wants_colour(), explain=explain, several=not selection.is_single)
    counts: list[int] = []

    def render(job: Job, spans: Sequence[Span]) -> Iterator[str]:
        if format is Format.VIEW:
            return page.render(job.source.name, job.file.text, spans)
        lines = findings.as_json if format is Format.JSONL else findings.as_list
        return lines(str(job.source.path or "-"), job.file.text, spans, explain=explain, values=values)

    batch = Batch(selection, encoding)
    private = values or format is Format.VIEW
    with Outputs() as outputs:
        with outputs.open(target, mode=0o600 if private else 0o666) as report:

            def work(job: Job) -> None:
                spans = anonymizer.detect(job.file.text, lang=lang, progress=job.advance)
                for piece in render(job, spans):
                    report.write(piece.encode())
                counts.append(len(spans))

            batch.run("Reading", work)
        # An empty report would say that all is clean.
        if target and selection.sources and not batch.done:
            outputs.discard(target)
    batch.finish("found", sum(counts), always=batch.done > 0 and format is Format.VIEW)
    if check and any(counts):
        raise typer.Exit(Status.FINDINGS)
