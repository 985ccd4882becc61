"""Draw given names, surnames and place names. Each further attempt draws from a larger stock."""

from inkveil.replace.keys import Draw
from inkveil.replace.lexicon import known, pool


def given_name(draw: Draw, attempt: int, language: str, gender: str) -> str:
    names = [draw.pick(pool(language, gender)) for _ in range(1 + (attempt >= 12) + (attempt >= 40))]
    return "".join(names).capitalize()


def surname(draw: Draw, attempt: int, language: str) -> str:
    return _compound(draw, attempt, language, "surname_endings")


def place_name(draw: Draw, attempt: int, language: str) -> str:
    return _compound(draw, attempt, language, "place_endings")


def _compound(draw: Draw, attempt: int, language: str, endings: str) -> str:
    word = draw.pick(pool(language, "stems"))
    links = [draw.pick(pool(language, "links")) for _ in range(min(attempt // 4, 3))]
    for piece in (*links, draw.pick(pool(language, endings))):
        word += piece[1:] if word[-2:] == piece[0] * 2 else piece
    return _compound(draw, attempt, language, endings) if word.lower() in known("not_names") else word
