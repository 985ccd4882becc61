import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkveil import Anonymizer, Policy, Span
from inkveil.errors import BlockedError, InputError
from inkveil.rewrite import Rewriter
from inkveil.rewrite.model import Reply
from inkveil.rewrite.survivors import Haystack, Survivors


def surviving(value, label, text):
    survivors = Survivors(f"{value} will come.", [Span(0, len(value), label)])
    return [text[span.start : span.end] for span in survivors.find(Haystack(text))]


@pytest.mark.parametrize(
    ("value", "label", "written"),
    [
        *(
            ("Ada Roth", "PERSON", it)
            for it in ("ADA  ROTH", "adaroth", "roth", "Ada", "Roths", "R o t h", "Ro\u200bth")
        ),
        *(("José van Berg", "PERSON", it) for it in ("Jose", "Jose\u0301", "Jos&eacute;", "Berg")),
        ("Karl Weiß", "PERSON", "WEISS"),
        ("Ada Roth-Lind", "PERSON", "Lind"),
        ("Will Okafor", "PERSON", "Will"),
        ("will okafor", "PERSON", "will"),
        ("DE89 3704 0044 0532 0130 00", "IBAN", "de89370400440532013000"),
        ("+44 20 7946 0958", "PHONE", "79460958"),
        ("+44 20 7946 0958", "PHONE", "02079460958"),
        ("ada.r77@example.org", "EMAIL", "ada.r77"),
        ("4 Elm Road, Leeds LS1 4AB", "ADDRESS", "4 elm road"),
        ("51 years", "AGE", "51"),
        ("!?*!", "SECRET", "!?*!"),
    ],
)
def test_a_value_is_found_in_any_spelling(value, label, written):
    assert surviving(value, label, f"So ({written}) it is.") == [written]


def test_a_name_glued_to_another_is_found():
    assert surviving("Ada Roth", "PERSON", "TessaRoth and roth77") == ["Roth", "roth"]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("Ada Roth", "The broth is from Canada."),
        ("Will Okafor", "They will come."),
        ("Ina", "Not in a hurry."),
        ("Dr. J. van Berg", "Dr. Lind has a van, size J."),
    ],
)
def test_other_words_are_no_survivors(value, text):
    assert surviving(value, "PERSON", text) == []


def test_a_good_rewrite_keeps_the_layout(anonymizer, scripted):
    model = scripted(lambda piece: f" {piece.replace('Ada Roth', 'Eve Lind')}\n")
    done = []
    result = Rewriter(model, anonymizer).rewrite("\tAda Roth came.  Hello.\r\n---\r\nHello.\n", progress=done.append)
    assert result.text == "\tEve Lind came.  Hello.\r\n---\r\nHello.\n"
    assert (result.pieces, result.survivors, result.faults, len(result.spans)) == (3, 0, {}, 1)
    assert (sorted(model.asked), sum(done)) == (["Ada Roth came.", "Hello."], 26)


def test_a_survivor_is_masked_in_whichever_piece_it_appears(anonymizer, scripted):
    model = scripted({"Ada Roth came.": "Eve ROTH came.", "Then she left.": "Then ada left."}.get)
    result = Rewriter(model, anonymizer).rewrite("Ada Roth came. Then she left.")
    assert (result.text, result.survivors) == ("Eve [PERSON] came. Then [PERSON] left.", 2)
    assert "came" not in repr(result)


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (Reply("Eve Lind paid the bill for the", cut_off=True), "cut off"),
        (Reply(" … "), "empty"),
        (Reply("", refused=True), "refused"),
        (Reply("I'm sorry, I cannot say who paid the bill for the room."), "refused"),
        (Reply("Das ist leider nicht möglich."), "unfaithful"),
        (Reply("Eve Lind paid"), "unfaithful"),
        (Reply("Eve Lind paid the bill for the room." + " And so on." * 5), "unfaithful"),
    ],
)
def test_a_failed_reply_is_masked_or_blocks(anonymizer, scripted, reply, fault):
    model = scripted(lambda piece: reply if "bill" in piece else "Maximiliane Hatherwood came.")
    text = "Will Okafor came. Ada Roth paid the bill for the room."
    result = Rewriter(model, anonymizer).rewrite(text)
    assert result.text == "Maximiliane Hatherwood came. [PERSON] paid the bill for the room."
    assert (result.faults, result.survivors) == ({fault: 1}, 0)
    with pytest.raises(BlockedError, match=f"1 reply was {fault}"):
        Rewriter(model, anonymizer, on_failure="block").rewrite(text)


def test_an_apology_in_the_text_is_no_refusal(anonymizer, scripted):
    assert Rewriter(scripted(str), anonymizer).rewrite("Sorry, I cannot come.").faults == {}


def test_blocking_names_no_value(anonymizer, scripted):
    with pytest.raises(BlockedError, match=r"^the rewrite failed its check: 1 detected value survived$"):
        Rewriter(scripted(str), anonymizer, on_failure="block").rewrite("Ada Roth came.")


def test_what_the_policy_keeps_may_stay(scripted):
    keeper = Anonymizer(Policy(operators={"EMAIL": "keep"}), "rules")
    assert Rewriter(scripted(str), keeper, on_failure="block").rewrite("To a@example.org").text == "To a@example.org"


def test_an_unknown_remedy_is_an_error(anonymizer, scripted):
    with pytest.raises(InputError, match="block"):
        Rewriter(scripted(str), anonymizer, on_failure="blok")


@given(
    st.lists(st.sampled_from(["Ada Roth", "4111 1111 1111 1111", "paid.", "and", "\n", "Then"]), max_size=30),
    st.sampled_from([str, str.upper, str.swapcase, lambda it: it.replace(" ", ""), lambda it: it[:9], lambda it: ""]),
)
def test_no_detected_value_gets_through(anonymizer, scripted, words, answer):
    text = " ; ".join(words)
    result = Rewriter(scripted(answer), anonymizer).rewrite(text)
    squeezed = result.text.lower().replace(" ", "")
    assert "roth" not in squeezed and "4111111111111111" not in squeezed
    assert result.text.count("\n") == text.count("\n")
