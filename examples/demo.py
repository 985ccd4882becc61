"""Mask the texts in this folder, and show each before and after. Everyone in them is invented."""

import sys
from pathlib import Path

from rich.console import Console
from rich.panel import Panel
from rich.text import Text

import inkveil

LANGUAGES = {"en": "English", "de": "German", "fr": "French", "it": "Italian", "es": "Spanish"}


def main() -> None:
    console = Console()
    anonymizer = inkveil.Anonymizer()
    for code, language in LANGUAGES.items():
        text = Path(__file__).with_name(f"{code}.txt").read_text(encoding="utf-8").rstrip()
        result = anonymizer.anonymize(text)

        before = Text(text)
        for span in result.spans:
            before.stylize("bold red", span.start, span.end)
        after = Text(result.text)
        after.highlight_words({f"[{span.label}]" for span in result.spans}, "bold green")

        width = min(console.width, 96)
        console.print(Panel(before, title=f"{language}: before", title_align="left", width=width))
        console.print(Panel(after, title=f"{language}: after", title_align="left", width=width), "")


if __name__ == "__main__":
    try:
        main()
    except inkveil.InkveilError as error:
        sys.exit(f"inkveil: {error}")
