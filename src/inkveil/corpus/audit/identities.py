"""Find which identity groups a text mentions, for data that does not name them."""

import tomllib
from functools import cache
from importlib.resources import files

from inkveil.corpus.filters.words import WordMatcher


@cache
def _lexicon() -> tuple[WordMatcher, dict[str, str]]:
    content = tomllib.loads(files("inkveil.corpus.audit").joinpath("identities.toml").read_text(encoding="utf-8"))
    groups = {word: group for group, words in content.items() for word in words}
    return WordMatcher(groups), groups


def mentioned_groups(text: str) -> set[str]:
    matcher, groups = _lexicon()
    return {groups[word] for _, _, word in matcher.find(text)}
