"""How time grows with the text, and the memory that a 20 MB file takes.

python benchmarks/scaling.py [--large-file TIER]
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from inkveil import Anonymizer
from inkveil.train.synth import generate

SMALL = {"rules": 100_000, "fast": 30_000, "balanced": 4_000}
LARGE_FILE = 20_000_000


def documents(length):
    parts = []
    for document in generate(length, split="test"):
        parts.append(document.text)
        if (length := length - len(document.text) - 2) <= 0:
            break
    return "\n\n".join(parts)


def repeated(unit):
    return lambda length: (unit * length)[:length]


def dense(length):
    return "".join(f"Ann Tamm, a{n}@example.org, +44 20 7946 {n % 10_000:04}\n" for n in range(length // 40))[:length]


TEXTS = {"documents": documents, "dense hits": dense, "dots": repeated("."), "digits": repeated("1234567890")}
TEXTS |= {"`@`": repeated("@"), "`a.a@`": repeated("a.a@"), "spaced digits": repeated("12 ")}


def cpu_seconds(anonymizer, text, runs):
    times = []
    for _ in range(runs):
        began = time.process_time()
        anonymizer.detect(text)
        times.append(time.process_time() - began)
    return min(times)


def growth():
    print("| Tier | " + " | ".join(TEXTS) + " |\n" + "|---" * (len(TEXTS) + 1) + "|")
    for tier, length in SMALL.items():
        anonymizer = Anonymizer(tier=tier, threads=1)
        anonymizer.detect(documents(length))  # loads what is imported on first use
        ratios = (
            cpu_seconds(anonymizer, make(10 * length), 1) / cpu_seconds(anonymizer, make(length), 2)
            for make in TEXTS.values()
        )
        print(f"| {tier} | " + " | ".join(f"{ratio:.1f}" for ratio in ratios) + " |")


def large_file(tier):
    with tempfile.TemporaryDirectory() as folder:
        source, block = Path(folder, "large.txt"), (documents(1_000_000) + "\n").encode()
        source.write_bytes(block * -(-LARGE_FILE // len(block)))
        command = [sys.executable, "-m", "inkveil", "mask", source, "-o", Path(folder, "out.txt"), "--tier", tier]
        subprocess.run(command, check=True)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        print(f"{source.stat().st_size / 1e6:.0f} MB of generated documents on {tier}: {peak / 1e6:.0f} MB at peak")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--large-file", metavar="TIER")
    tier = parser.parse_args().large_file
    large_file(tier) if tier else growth()
