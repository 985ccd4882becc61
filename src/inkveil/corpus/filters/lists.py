"""Read word lists."""

import gzip
import json
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from inkveil.corpus.filters.words import LONGEST_PHRASE, tokens_of
from inkveil.errors import InputError

_LARGEST_FILE = 256 * 2**20


def read_small_text(path: Path) -> str:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            content = file.read(_LARGEST_FILE + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path}: is damaged, or is not a gzip file") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror})") from None
    except ValueError:
        raise InputError(f"{str(path)!r}: is not a file name") from None
    if len(content) > _LARGEST_FILE:
        raise InputError(f"{path}: is larger than {_LARGEST_FILE // 2**20} MB")
    try:
        text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: is not UTF-8 at byte {error.start}; save it as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{path}: is not a UTF-8 text file")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_word_list(path: Path) -> list[str]:
    """One entry a line, where `# ` begins a comment; a JSON array; or JSON Lines with a `text`. Any may be gzipped."""
    text, suffix = read_small_text(path), Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix == ".json":
        return checked_entries(enumerate(_array(text, path), 1), f"{path}, entry")
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if suffix == ".jsonl":
        lines = [(number, _text_field(line, f"{path}, line {number}")) for number, line in lines]
    else:
        lines = [(number, line) for number, line in lines if line.split()[0] != "#"]
    if not lines:
        raise InputError(f"{path}: holds no words")
    return checked_entries(lines, f"{path}, line")


def checked_entries(numbered: Iterable[tuple[int, str]], place: str) -> list[str]:
    entries = []
    for number, entry in numbered:
        if not 0 < len(tokens_of(entry)) <= LONGEST_PHRASE:
            raise InputError(f"{place} {number}: an entry must have from 1 to {LONGEST_PHRASE} words and signs")
        entries.append(" ".join(entry.split()))
    return entries


def _text_field(line: str, place: str) -> str:
    try:
        text: str = json.loads(line)["text"].encode().decode()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{place}: is not a JSON object whose `text` is a string") from None
    return text


def _array(text: str, path: Path) -> list[str]:
    with suppress(ValueError, AttributeError, RecursionError):
        if isinstance(entries := json.loads(text), list) and entries:
            return [entry.encode().decode() for entry in entries]
    raise InputError(f"{path}: is not a JSON array of strings")
