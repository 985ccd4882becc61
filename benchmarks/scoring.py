"""Time `inkveil eval` on generated predictions, with all four views, the breakdowns and 1,000 resamples.

The target is 100,000 documents of 1,000 characters in under two minutes and 500 MB.
"""

import argparse
import json
import random
import resource
import string
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LABELS = ("PERSON", "ADDRESS", "EMAIL", "PHONE", "IBAN", "NATIONAL_ID", "PERSONAL_ID", "BIRTH_DATE", "AGE", "USERNAME")
LANGUAGES = ("en", "de", "fr", "it", "es")
CHARACTERS, SPANS = 1000, 10


def write_data(gold: Path, predictions: Path, documents: int) -> None:
    """Ten spans a document. One in ten is missed, one cut short and one mistyped, and one false alarm is added."""
    rng = random.Random(0)
    words = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 8))) for _ in range(20_000)]
    stride = CHARACTERS // SPANS
    with gold.open("w", encoding="utf-8") as gold_file, predictions.open("w", encoding="utf-8") as predictions_file:
        for number in range(documents):
            text = " ".join(rng.choices(words, k=CHARACTERS // 4))[:CHARACTERS]
            spans, found = [], []
            for slot in range(SPANS):
                start = text.index(" ", slot * stride) + 1
                span = {"start": start, "end": text.index(" ", start + 10), "label": rng.choice(LABELS)}
                spans.append(span)
                mistakes = [[], [span | {"end": start + 5}], [span | {"label": rng.choice(LABELS)}]]
                found += rng.choice(mistakes) if rng.random() < 0.3 else [span]
            found.append({"start": CHARACTERS - 30, "end": CHARACTERS - 20, "label": rng.choice(LABELS)})
            about = {"id": str(number), "lang": rng.choice(LANGUAGES), "source": f"source-{number % 4}"}
            gold_file.write(json.dumps(about | {"text": text, "spans": spans}) + "\n")
            predictions_file.write(json.dumps({"id": str(number), "spans": found}) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000)
    documents = parser.parse_args().documents
    with tempfile.TemporaryDirectory() as folder:
        gold, predictions = Path(folder, "gold.jsonl"), Path(folder, "predictions.jsonl")
        write_data(gold, predictions, documents)
        command = [Path(sys.executable).with_name("inkveil"), "eval", gold, "--predictions", predictions, "--json"]
        started = time.perf_counter()
        report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        elapsed = time.perf_counter() - started
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(
        f"{report['documents']:,} documents, {report['spans']['gold']:,} gold spans: {elapsed:.1f} s elapsed, "
        f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {megabytes:.0f} MB at the peak"
    )


if __name__ == "__main__":
    main()
