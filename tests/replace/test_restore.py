import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inkveil import Anonymizer, InputError, Policy, Span

LOOK_ALIKES = [
    *("[PERSON_1]", "[person_1.2]", "[!PERSON_1]", "[!!x_1]", "[x_1]", "[EMAIL_01]", f"[PERSON:1{'a' * 45}]"),
    *("[", "]", "!", "PERSON", "_1", "Ada", " Roth", "ADA", '{"a": "', '"}', '["', '"]', '"', "\\", "\\n", "\n"),
    *("\\u005bPERSON_1]", "\ud800", "\x80", "\0"),
]
PIECES = st.lists(st.sampled_from(LOOK_ALIKES) | st.text(min_size=1, max_size=3), min_size=1, max_size=3).map("".join)
DOCUMENTS = st.lists(st.tuples(PIECES, st.sampled_from([None, None, "PERSON", "EMAIL", "SECRET"])), max_size=8)
LETTER = (
    "«PERSON:Ada Roth» («EMAIL:ada@roth.org», «PHONE:(212) 867-5309») of «ADDRESS:5 Hauptstraße\nBad Ems» "
    'pays «IBAN:DE89 3704 0044 0532 0130 00» with «SECRET:a"b\\cdefg1».'
)


def plain(marked):
    return "".join(part.partition(":")[2] if place % 2 else part for place, part in enumerate(_split(marked)))


def _split(marked):
    return marked.replace("»", "«").split("«")


def streamed(anonymizer, text, size, **options):
    restorer = anonymizer.restorer(**options)
    return "".join(restorer.feed(text[at : at + size]) for at in range(0, len(text), size)) + restorer.finish()


@pytest.mark.parametrize(
    "operator", ["numbered", "encrypt", {"PERSON": "numbered", "EMAIL": "encrypt", "SECRET": "keep"}]
)
@settings(max_examples=200)
@given(documents=st.lists(DOCUMENTS, min_size=1, max_size=2), frame=st.sampled_from([("", ""), ('{"a": "', '"}')]))
def test_restoring_gives_back_the_input_exactly(marked, operator, documents, frame):
    anonymizer = marked(operator)
    pairs = []
    for pieces in documents:
        text, spans = frame[0], []
        for piece, label in pieces:
            spans += [Span(len(text), len(text) + len(piece), label)] if label else []
            text += piece
        text += frame[1]
        pairs.append((text, anonymizer.replace([(text, spans)])[0]))
    for text, masked in pairs:
        assert anonymizer.restore(masked) == text
        assert streamed(anonymizer, masked, 1) == text


@pytest.mark.parametrize("operator", ["numbered", "encrypt", "fake"])
class TestAReply:
    def test_in_chunks_of_any_size(self, marked, operator):
        anonymizer = marked(operator)
        masked = anonymizer.mask(LETTER)
        assert {streamed(anonymizer, masked, size) for size in (1, 2, 3, 7, 1000)} == {plain(LETTER)}

    @pytest.mark.parametrize("recase", [str.upper, str.lower])
    def test_in_another_letter_case(self, marked, operator, recase):
        anonymizer = marked(operator)
        assert anonymizer.restore(recase(anonymizer.mask("«PERSON:Ada Roth»: «EMAIL:a@b.org»"))) == "Ada Roth: a@b.org"

    @pytest.mark.parametrize("ensure_ascii", [True, False])
    def test_as_json(self, marked, operator, ensure_ascii):
        anonymizer = marked(operator)
        source = json.dumps({"body": f"😀\n{anonymizer.mask(LETTER)}", "n": 1.50}, ensure_ascii=ensure_ascii)
        restored = anonymizer.restore(source)
        assert json.loads(restored) == {"body": f"😀\n{plain(LETTER)}", "n": 1.5}
        assert streamed(anonymizer, source, 1, json=True) == restored

    def test_from_another_scope(self, marked, operator, tmp_path):
        anonymizer = marked(operator, vault=tmp_path / "vault", scope="one")
        masked = anonymizer.mask(LETTER)
        assert anonymizer.with_scope("two").restore(masked) == masked
        assert anonymizer.with_scope("one").restore(masked) == plain(LETTER)


@given(st.data())
def test_chunking_never_changes_the_result(marked, data):
    fake = marked("fake")
    words = fake.mask(LETTER + " «DEMOGRAPHIC:Quaker»").split(" ")
    text = "".join(
        data.draw(
            st.lists(st.sampled_from([*words, " ", " ", "s", "x", "[", "\n", "[PERSON_9]", "\\", "n", "\x1b[1m"]))
        )
    )
    assert streamed(fake, text, data.draw(st.integers(1, 5))) == fake.restore(text)


def test_only_what_could_become_a_stand_in_is_held_back(marked):
    fake = marked("fake")
    first, last = fake.mask("«PERSON:Ada Roth»«DEMOGRAPHIC:Quaker»").partition("[")[0].split()
    restorer = fake.restorer()
    steps = [
        ("Quiz [note", "Quiz [note"),
        (f"] {first[:2]}", "] "),
        ("xx ", f"{first[:2]}xx "),
        (f"{first} ", ""),
        (f"{last}", ""),
        (", [DEMO", "Ada Roth, "),
        ("GRAPHIC_1]", "Quaker"),
        (f" {first}", " "),
    ]
    assert [(chunk, restorer.feed(chunk)) for chunk, _ in steps] == steps
    assert restorer.finish() == "Ada"


def test_unknown_stand_ins_are_left_and_reported(marked):
    numbered = marked("numbered")
    numbered.mask("«PERSON:Ada»")
    foreign = marked("encrypt", key="another").mask("«PERSON:Bo»")
    unknown = []
    reply = f"[PERSON_2] [PERSON_1.2] [PERSON_1.0] {foreign} [PERSON] a[i_1] "
    assert numbered.restore(f"{reply}[PERSON_1]", on_unknown=unknown.append) == f"{reply}Ada"
    assert unknown == reply.split()[:4]


def test_an_encrypted_token_needs_only_the_key_and_opens_under_no_other_label(marked):
    token = marked("encrypt").mask("«PERSON:Ada Roth»")
    assert marked().restore(token) == "Ada Roth"
    for altered in (token.replace("PERSON", "EMAIL"), token[:-9] + token[-8:]):
        assert marked().restore(altered) == altered


def test_parts_of_fakes_and_other_layouts(marked):
    fake = marked("fake")
    name, account = fake.mask("«PERSON:Ada Roth»;«IBAN:DE89 3704 0044 0532 0130 00»").split(";")
    first, last = name.split()
    reply = f"Ms {last}'s, {last}s, _{first}_, {first}\n{last}, {last}ian, {account.replace(' ', '')}"
    assert fake.restore(reply) == f"Ms Roth's, Roths, _Ada_, Ada Roth, {last}ian, DE89370400440532013000"


def test_a_fake_after_an_escape_in_a_log(marked):
    fake = marked("fake")
    line = "msg=Hi\\n«PERSON:Ada» \x1b[1;31m«PERSON:Roth»\x1b[0m C:\\«PERSON:Ada»"
    masked = fake.mask(line)
    assert fake.restore(masked) == streamed(fake, masked, 1) == plain(line)


def test_short_stand_ins_are_never_restored(marked):
    fake = marked("fake")
    masked = fake.mask("«AGE:34», «AGE:51 years», «BIRTH_DATE:1984», «PERSONAL_ID:A-123», «PERSON:J.»")
    assert "[" not in masked
    assert fake.restore(masked) == masked


def test_custom_labels_are_restored_without_their_policy(marked, tmp_path):
    masked = marked("numbered", policy=Policy(custom_labels=("CASE_NO",)), vault=tmp_path / "v").mask("«CASE_NO:7»")
    assert streamed(marked(vault=tmp_path / "v"), masked.lower(), 1) == "7"


def test_bytes_are_refused(marked):
    with pytest.raises(InputError, match="not bytes"):
        marked().restore(b"[PERSON_1]")


@pytest.mark.parametrize("operator", ["numbered", "encrypt", "fake"])
def test_the_default_tier_end_to_end(operator):
    anonymizer = Anonymizer(operator=operator, key="another", threads=1)
    text = "Please ask Odalys Brennecke, or write to odalys@brennecke.org. Mrs Brennecke knows [PERSON_1]."
    masked = anonymizer.anonymize(text).text
    assert "brennecke" not in masked.lower()
    assert anonymizer.restore(masked) == text


@pytest.mark.parametrize(
    "names",
    [
        ("Della Jones", "Peter Jones", "Jones"),
        ("Andrea De Luca", "De Luca", "Luca"),
        ("Berg", "van der Berg", "de Berg"),
    ],
)
def test_a_name_with_and_without_its_particle_comes_back_as_it_was(marked, names):
    fake = marked("fake")
    assert fake.restore("; ".join(fake.each("PERSON", *names))) == "; ".join(names)
