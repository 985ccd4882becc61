"""Plot covered against speed, from what `speed.py --json` and `accuracy.py` wrote. Needs matplotlib.

python benchmarks/plot.py SPEED.json
"""

import json
import re
import sys
from pathlib import Path
from statistics import mean

import matplotlib.pyplot as plt

DOCS = Path(__file__).parents[1] / "docs"


def covered_on_unseen_sources():
    """Each system's mean over the sets that have no dagger, from the first accuracy table."""
    section = (DOCS / "benchmarks.md").read_text(encoding="utf-8").partition("<!-- accuracy -->")[2]
    lines = re.search(r"(?:^\|.*\n)+", section, re.MULTILINE)[0].splitlines()
    header, _, *rows = ([cell.strip(" `") for cell in line.strip("|").split("|")] for line in lines)
    rows = [row for row in rows if "†" not in row[0]]
    return {name: mean(float(row[n].split("/")[0]) for row in rows) for n, name in enumerate(header) if n}


def main():
    speeds = json.loads(Path(sys.argv[1]).read_bytes())
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "inkveil"})
    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
    for name, covered in covered_on_unseen_sources().items():
        ratio = speeds[name.lower()]["characters_per_cpu_second"] / speeds["presidio"]["characters_per_cpu_second"]
        axes.scatter(ratio, covered, color="#777777" if name == "Presidio" else "#1f5fa8", zorder=2)
        axes.annotate(f"{name}\n{covered:.1f}%", (ratio, covered), (0, -26), textcoords="offset points", ha="center")
    axes.set(xscale="log", ylim=(0, 104), ylabel="Covered %, mean over sources not trained on")
    axes.set_xlabel("Characters per CPU second, as a multiple of Presidio's")
    axes.set_xticks([1, 2, 5, 10, 20, 50, 100], ["1", "2", "5", "10", "20", "50", "100"])
    axes.margins(x=0.08)
    axes.grid(color="#e5e5e5")
    figure.savefig(DOCS / "speed.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
