"""Speed and memory of `inkveil mask` on a large CSV and JSON Lines file, beside plain text in the same run.

    python benchmarks/files.py [--megabytes 200] [--tier fast] [--only csv]

Each row is a made-up customer, with a note cut from generated documents. The plain text is those documents, whole.
Speed is bytes a CPU second, on one thread. Exits with status 1 if a target is missed.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from faker import Faker

MOST_MEGABYTES, LEAST_SHARE = 500, 0.5
PLAIN_MEGABYTES = 10
POOL = 3_000


def documents(folder):
    path = folder / "generated.jsonl"
    subprocess.run([sys.executable, "-m", "inkveil", "synth", str(POOL), "-o", path], check=True)
    return [json.loads(line)["text"] for line in path.read_bytes().splitlines()]


def rows(texts):
    """Identifiers and notes never repeat, so nothing is gained by caching."""
    draw, fake = random.Random(1), Faker(["en_GB", "de_DE", "fr_FR", "it_IT", "es_ES"])
    Faker.seed(1)
    makers = (fake.first_name, fake.last_name, fake.street_name, fake.city)
    pools = [[make() for _ in range(POOL)] for make in makers]
    for number in range(1, 10**9):
        first, last, street, town = map(draw.choice, pools)
        words = draw.choice(texts).split(" ")
        start = draw.randrange(len(words))
        yield {
            "customer_id": f"C{number:08}",
            "first_name": first,
            "last_name": last,
            "email": f"{last.split()[0].lower()}{number}@example.org",
            "phone": f"+49 30 {draw.randrange(10**7, 10**8)}",
            "street": f"{street} {draw.randrange(1, 200)}",
            "city": town,
            "created": f"2024-{draw.randrange(1, 13):02}-{draw.randrange(1, 29):02}",
            "status": draw.choice(["open", "closed", "waiting"]),
            "amount": draw.randrange(100_000) / 100,
            "note": " ".join([*words[start : start + draw.randrange(5, 50)], f"({number})"]),
        }


def write(path, texts, megabytes):
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        for number, row in enumerate(rows(texts)):
            if path.suffix == ".csv":
                table.writerows([row.values()] if number else [row.keys(), row.values()])
            elif path.suffix == ".jsonl":
                file.write(json.dumps(row, ensure_ascii=False) + "\n")
            else:
                file.write(texts[number % len(texts)] + "\n\n")
            if not number % 100 and file.tell() >= megabytes * 10**6:
                return


def measure(path, tier):
    """Bytes a CPU second, and the peak of resident memory in MB."""
    command = ["-m", "inkveil", "mask", path, "-o", path.with_stem("masked"), "--tier", tier, "--threads", "1"]
    _, status, usage = os.wait4(subprocess.Popen([sys.executable, *command]).pid, 0)
    if status:
        sys.exit(f"masking {path.name} failed")
    return path.stat().st_size / (usage.ru_utime + usage.ru_stime), usage.ru_maxrss / 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--megabytes", type=float, default=200)
    parser.add_argument("--tier", default="fast")
    parser.add_argument("--only", choices=["csv", "jsonl"])
    options = parser.parse_args()
    print("| File | MB | Bytes a CPU second | Of plain text | Peak MB |\n|---|---|---|---|---|")
    met, plain = True, None
    with tempfile.TemporaryDirectory() as name:
        texts = documents(Path(name))
        for kind in ("txt", *([options.only] if options.only else ["csv", "jsonl"])):
            megabytes = min(options.megabytes, PLAIN_MEGABYTES) if kind == "txt" else options.megabytes
            write(path := Path(name, f"input.{kind}"), texts, megabytes)
            speed, peak = measure(path, options.tier)
            plain = plain or speed
            print(f"| {kind} | {megabytes:g} | {speed:,.0f} | {speed / plain:.2f} | {peak:.0f} |", flush=True)
            met &= speed / plain >= LEAST_SHARE and peak <= MOST_MEGABYTES
    sys.exit(not met)


if __name__ == "__main__":
    main()
