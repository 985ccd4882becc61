"""Write the blocks as one Markdown table, or as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Final

from inkveil.rewrite.utility.intervals import Estimate
from inkveil.rewrite.utility.measure import Block
from inkveil.rewrite.utility.treatments import ORIGINAL

FORMAT: Final = 1
_COLUMNS = {
    "tp": "TP",
    "tn": "TN",
    "fp": "FP",
    "fn": "FN",
    "f1": "F1",
    "leaked": "Leaked",
    "leaked_after_check": "After check",
    "failed_replies": "Failed replies",
    "bleu": "BLEU",
    "classification_f1": "Classification F1",
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
}
_LEGEND = "Scores are percentages. Brackets hold 95% intervals, and a signed figure is the change from the original."


def as_json(blocks: Sequence[Block]) -> str:
    return json.dumps({"format": FORMAT, "blocks": [asdict(block) for block in blocks]}, indent=2) + "\n"


def as_markdown(blocks: Sequence[Block]) -> str:
    shown = [name for name in _COLUMNS if any(name in row for block in blocks for row in block.methods.values())]
    rows = [["Data", "Texts", "Method", *(_COLUMNS[name] for name in shown)]]
    for block in blocks:
        for method, figures in block.methods.items():
            heading = [block.data, f"{block.texts:,}"] if method == ORIGINAL else ["", ""]
            rows.append([*heading, method, *(_cell(figures.get(name), method) for name in shown)])
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    lines = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows]
    return "\n".join([*lines, "", _LEGEND, "", *map(_sizes, blocks), ""])


def _cell(figure: Any, method: str) -> str:
    if isinstance(figure, Estimate):
        if method == ORIGINAL:
            return "{:.1f} [{:.1f}, {:.1f}]".format(*(100 * each for each in (figure.value, *figure.interval)))
        numbers = (figure.value, figure.change, *figure.change_interval)
        return "{:.1f} {:+z.1f} [{:z.1f}, {:z.1f}]".format(*(100 * each for each in numbers))
    if isinstance(figure, float):
        return f"{100 * figure:.1f}"
    return "" if figure is None else f"{figure:,}"


def _sizes(block: Block) -> str:
    wording = {
        "entities": f"{block.entities_from} entities",
        "classified": "test texts classified",
        "summarized": "test texts summarised",
    }
    counts = "".join(f", {size:,} {wording[name]}" for name, size in block.sizes.items())
    return f"- {block.data}: {block.texts:,} texts treated{counts}"
