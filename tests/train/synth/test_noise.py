from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from inkveil.span import Span
from inkveil.train.synth import add_noise

WORDS = st.text("abmuoßüİé01 \n", max_size=40)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.tuples(WORDS, WORDS), max_size=5), st.integers(0, 10_000))
def test_spans_follow_their_values(pairs, seed):
    text, spans = "", []
    for gap, value in pairs:
        start = len(text) + len(gap)
        text += f"{gap}«{value}»"
        spans.append(Span(start, len(text), "PERSON"))
    noisy, moved = add_noise(text, spans, Random(seed))
    assert [span.start for span in moved] == [i for i, mark in enumerate(noisy) if mark == "«"]
    assert [span.end - 1 for span in moved] == [i for i, mark in enumerate(noisy) if mark == "»"]


def test_a_minority_of_texts_is_damaged_in_many_ways():
    text = "Jürgen Weiß wrote from the harbour office,\nand asked whether the parcel that he sent in spring had come."
    results = [add_noise(text, [Span(0, 11, "PERSON")], Random(seed))[0] for seed in range(1000)]
    assert 550 < results.count(text) < 800
    assert {text.lower(), text.upper(), text.replace("\n", " "), "JÜRGEN WEISS" + text[11:]} <= set(results)
