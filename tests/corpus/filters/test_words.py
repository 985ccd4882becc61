import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkveil.corpus.filters.words import WordMatcher


@pytest.mark.parametrize(
    ("entry", "text", "found"),
    [
        ("ass", "A class assembles the bass.", []),
        ("ass", "ASS, (ass) and an ass's load", ["ASS", "ass", "ass"]),
        ("big shot", "a Big \n shot", ["Big \n shot"]),
        ("big shot", "It was big. Shot down, bigshot.", []),
        ("Straße", "STRASSE", ["STRASSE"]),
        ("rübe", "Ru\u0308be, Rube", ["Ru\u0308be"]),
        ("con", "reçon cône", []),
        ("leek", "ｌｅｅｋ le\u00adek l&#101;ek", ["ｌｅｅｋ", "le\u00adek", "l&#101;ek"]),
        ("istanbul", "İstanbul", ["İstanbul"]),
        ("λόγος", "ΛΌΓΟΣ", ["ΛΌΓΟΣ"]),
        ("कम", "कमी कम", ["कम"]),
        ("白菜", "我喜欢白菜汤", ["白菜"]),
        ("🥕", "a🥕!", ["🥕"]),
        ("a.*b", "a.*b axb", ["a.*b"]),
        ("l'ail", "L’ail", ["L’ail"]),
    ],
)
def test_matches(entry, text, found):
    assert [(text[start:end], word) for start, end, word in WordMatcher([entry]).find(text)] == [
        (each, entry) for each in found
    ]


def test_the_longest_entry_wins_among_many_with_one_beginning():
    matcher = WordMatcher(["red", "red onion soup", "onion", *(f"red n{number}" for number in range(20_000))])
    found = [word for _, _, word in matcher.find("red onion soup, red onion, red n19999")]
    assert found == ["red onion soup", "red", "onion", "red n19999"]


@given(st.lists(st.sampled_from(["ab", "AB", "abc", "é", "ab1", "xab"])), st.sampled_from([" ", ", ", "\n", "-"]))
def test_every_whole_word_and_nothing_else_is_found(words, gap):
    text = gap.join(words)
    found = [text[start:end] for start, end, _ in WordMatcher(["ab"]).find(text)]
    assert found == [word for word in words if word.lower() == "ab"]
