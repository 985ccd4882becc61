"""brat's standoff format: NAME.txt beside NAME.ann."""

import re
from collections.abc import Iterator
from pathlib import Path

from inkveil.errors import InputError
from inkveil.evaluate.document import Annotation
from inkveil.evaluate.problems import Problems
from inkveil.evaluate.readers.containers import open_text
from inkveil.evaluate.readers.draft import Draft, annotation

_TEXT_BOUND = re.compile(r"(T\w+)\t(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\t(.*))?")
# Relations, events, attributes, normalisations, notes and equivalences mark no text of their own.
_OTHER = re.compile(r"(?:[REAMN#]\w*|\*)\t")
_BREAKS = str.maketrans("\r\n", "  ")


def is_brat(path: Path) -> bool:
    return path.is_dir() or path.suffix == ".ann" or (path.suffix == ".txt" and path.with_suffix(".ann").is_file())


def brat_files(path: Path) -> list[Path]:
    """Every file that reading `path` depends on."""
    if not path.is_dir():
        return [path.with_suffix(".ann"), path.with_suffix(".txt")]
    return sorted(file for file in path.rglob("*") if file.suffix in (".ann", ".txt") and file.is_file())


def read_brat(path: Path, problems: Problems) -> Iterator[tuple[str, Draft]]:
    files = brat_files(path)
    if not any(file.suffix == ".ann" for file in files):
        raise InputError(f"{path}: a folder is read as a brat collection, but this one holds no .ann file.")
    root = path if path.is_dir() else path.parent
    for text_file in sorted({file.with_suffix(".txt") for file in files}):
        standoff = text_file.with_suffix(".ann")
        if not text_file.is_file():
            problems.report("unreadable_row", str(standoff), f"{text_file.name} is missing")
            continue
        with open_text(text_file, newline="") as file:
            text = file.read()
        claims = _claims(standoff, text, problems) if standoff.is_file() else None
        yield str(standoff), Draft(text, claims, text_file.relative_to(root).with_suffix("").as_posix())


def _claims(standoff: Path, text: str, problems: Problems) -> list[tuple[Annotation, str | None]]:
    claims: list[tuple[Annotation, str | None]] = []
    with open_text(standoff) as file:
        for number, line in enumerate(file, 1):
            if line.isspace() or _OTHER.match(line):
                continue
            if not (match := _TEXT_BOUND.fullmatch(line.rstrip("\n"))):
                problems.report("unreadable_row", f"{standoff}, line {number}", "not a brat annotation")
                continue
            name, label, offsets, value = match.groups()
            fragments = [(int(start), int(end)) for start, end in map(str.split, offsets.split(";"))]
            # A value is its fragments joined by spaces, and cannot hold a line break.
            selected = " ".join(text[start:end] for start, end in fragments).translate(_BREAKS)
            agrees = value is None or selected.strip() == value.strip()
            position = 0
            for start, end in fragments:
                stated = None if agrees else value if len(fragments) == 1 else value[position : position + end - start]
                claims.append((annotation(start, end, label, entity_id=name if len(fragments) > 1 else None), stated))
                position += end - start + 1
    return claims
