import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkveil import Anonymizer, Policy, Span
from inkveil.rewrite.examples import Example
from inkveil.rewrite.pairs import build_pairs
from inkveil.rewrite.pieces import cut, rejoin


def pieces(text, spans=(), longest=80, pack=False):
    return [text[start:end] for start, end in cut(text, spans, longest=longest, pack=pack)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It rained. We left! Why?", ["It rained.", "We left!", "Why?"]),
        ('She said "go home." We went.', ['She said "go home."', "We went."]),
        ("Ask Dr. Roth or J. Okafor. They know.", ["Ask Dr. Roth or J. Okafor.", "They know."]),
        ("It costs approx. ten euros.", ["It costs approx. ten euros."]),
        ("  Dear Ada,\r\n\r\n\tone\ttwo   three\n", ["Dear Ada,", "one", "two", "three"]),
        (" \n", []),
    ],
)
def test_cuts_at_sentence_ends_and_layout(text, expected):
    assert pieces(text) == expected


def test_packing_joins_sentences_but_not_lines():
    assert pieces("It rained. We left. So did they.\nBye.", longest=22, pack=True) == [
        "It rained. We left.",
        "So did they.",
        "Bye.",
    ]


def test_a_value_is_never_cut():
    assert pieces("At 4 Elm Road\nLeeds now", [Span(3, 19, "ADDRESS")], longest=8) == ["At", "4 Elm Road\nLeeds", "now"]


@given(
    st.text("aB. \n\t!é", max_size=120), st.lists(st.integers(0, 120), unique=True), st.integers(1, 30), st.booleans()
)
def test_pieces_hold_all_words_and_rejoin_to_the_text(text, points, longest, pack):
    points = sorted(point for point in points if point <= len(text))
    spans = [Span(start, end, "PERSON") for start, end in zip(points[::2], points[1::2], strict=False)]
    ranges = cut(text, spans, longest=longest, pack=pack)
    assert rejoin(text, ranges, [text[start:end] for start, end in ranges]) == text
    assert not rejoin(text, ranges, [""] * len(ranges)).strip()
    assert not any(span.start < edge < span.end for span in spans for piece in ranges for edge in piece)
    assert all(end - start <= max([longest, *(span.end - span.start for span in spans)]) for start, end in ranges)


def test_pairs_are_sentences_with_one_stand_in_for_a_person():
    faker = Anonymizer(Policy(deny={"PERSON": ("Ada Roth",)}), "rules", "fake", key="test")
    first, second, third = build_pairs([Example("Ada Roth came. It rained.\nAda Roth left.", "en")], faker)
    assert (first[0], second, third[0]) == ("Ada Roth came.", ("It rained.", "It rained."), "Ada Roth left.")
    assert first[1].removesuffix(" came.") == third[1].removesuffix(" left.") != "Ada Roth"
