"""datatrove's PII step and inkveil's, on the same labelled documents. A part of `corpus.py`."""

import time
from dataclasses import replace
from random import Random

from datatrove.data import Document as TroveDocument
from datatrove.pipeline.formatters import PIIFormatter

from inkveil import Anonymizer, Span, corpus
from inkveil.corpus.datatrove import InkveilStep
from inkveil.evaluate import Annotation, Document, Settings, evaluate, read_documents
from inkveil.train.synth import generate


def labelled_documents(folder, characters):
    """An equal share of characters from each data set in `folder`, or else generated text."""
    sets = (
        [list(read_documents(file)) for file in sorted(folder.glob("*.jsonl*"))] if folder else [generated(characters)]
    )
    documents = []
    for rows in sets:
        left = characters / len(sets)
        for row in Random(0).sample(rows, len(rows)):
            if left > 0:
                documents.append(replace(row, id=str(len(documents))))
                left -= len(row.text)
    return documents


def generated(characters):
    return [
        Document(row.id, row.text, tuple(Annotation(span.start, span.end, span.label) for span in row.spans), row.lang)
        for row in generate(int(characters / 150), split="test")
    ]


def replaced_by(formatter):
    """The step gives no offsets, so its own patterns and validator are asked for them."""

    def spans(text):
        for label, replacer in (("EMAIL", formatter.emails_replacer), ("IP", formatter.ip_replacer)):
            for match in replacer.regex.finditer(text):
                if not replacer.validator or replacer.validator(match[0]):
                    yield Span(*match.span(), label)

    return lambda text: list(spans(text))


def speed_of(step, documents):
    for rows in (documents[:20], documents):  # the first only warms caches and lazy imports
        began = time.process_time()
        for _ in step.run(TroveDocument(row.text, row.id) for row in rows):
            pass
    return sum(len(row.text) for row in documents) / (time.process_time() - began)


def beside_datatrove(folder, scope, characters):
    documents, formatter = labelled_documents(folder, characters), PIIFormatter()
    systems = {"datatrove's `PIIFormatter`": (formatter, replaced_by(formatter))} | {
        f"`InkveilStep`, `{tier}`": (InkveilStep(corpus.Settings(tier=tier)), Anonymizer(tier=tier, threads=1))
        for tier in ("rules", "fast")
    }
    results = {}
    for name, (step, detector) in systems.items():
        report = evaluate(documents, detector, Settings(scope=scope, policy="default", resamples=0, examples=0))
        figures = {figure: report.figure(f"characters.{figure}") for figure in ("covered", "excess")}
        results[name] = {"characters_per_cpu_second": speed_of(step, documents), **figures}
    return results
