from io import BytesIO

import pikepdf
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pikepdf import Array, Dictionary, Name

from inkveil import Anonymizer
from inkveil.errors import BlockedError, InputError
from inkveil.files import detect_file

pytestmark = pytest.mark.heavy
NAME = "Odile Brandvold"
LETTER = """<html><head><meta charset="utf-8"><title>Letter to Odile Brandvold</title>
<meta name="author" content="Tobias Quennell"></head><body>
<h1>Contract for Odile Brandvold</h1>
<p>Dear Ms Odile Brand<b>vold</b>, the first office has confirmed that the deposit will be paid into the account
DE89 3704 0044 0532 0130 00 before the end of the month.</p>
<table border="1"><tr><td>Name</td><td>Phone</td></tr><tr><td>Jürgen Wölfle</td><td>+49 30 23125 417</td></tr></table>
<p><a href="mailto:t.quennell@example.org">Write to us</a></p>
<p style="page-break-before: always">The terms are the same as last year.</p></body></html>"""


def saved(pdf, **options):
    pdf.save(file := BytesIO(), fix_metadata_version=False, **options)
    return file.getvalue()


def planted(bench):
    """A clean page, and a name in every other place."""
    pdf = bench.pdf(bench.text("The report stays."))
    page, root = pdf.pages[0].obj, pdf.Root

    def item(**entries):
        return pdf.make_indirect(Dictionary(**entries))

    def look():
        text = bench.text(NAME, 2, 5).encode()
        return Dictionary(N=pdf.make_stream(text, Subtype=Name.Form, BBox=[0, 0, 150, 20], Resources=page.Resources))

    def annotation(kind, row, **entries):
        return item(Type=Name.Annot, Subtype=Name("/" + kind), Rect=[200, row, 350, row + 20], P=page, **entries)

    script = Dictionary(S=Name.JavaScript, JS=f"app.alert('{NAME}')")
    pdf.docinfo.Author, pdf.docinfo.Title, pdf.docinfo.Brandvold = "Xaver", f"About {NAME}", NAME
    root.Metadata = pdf.make_stream(f"<x><creator>{NAME}</creator></x>".encode())
    root.StructTreeRoot = item(K=[item(S=Name.Figure, Alt=NAME)])
    root.OpenAction, root.Private, page.PieceInfo, page.Thumb = script, NAME, item(A=NAME), look().N
    root.PageLabels = Dictionary(Nums=[0, Dictionary(P=NAME, S=Name.D)])
    root.Names = Dictionary(
        Dests=Dictionary(Names=[NAME, [page, Name.Fit]]), JavaScript=Dictionary(Names=["a", script])
    )
    root.Outlines = item(First=item(Title=f"For {NAME}", Dest=NAME, First=item(Title="Part", Dest=[page, Name.Fit])))
    pdf.attachments["Odile_Brandvold.txt"] = pikepdf.AttachedFileSpec(pdf, f"Ask {NAME}.".encode(), description=NAME)
    button = Dictionary(N=Dictionary(Quennell=look().N, Off=look().N))
    group = item(T="group", FT=Name.Tx, V=NAME)
    group.Kids = [annotation("Widget", 0, Parent=group, AP=look(), AA=Dictionary(K=script))]
    fields = [
        annotation("Widget", 20, FT=Name.Tx, T="Nachname", V="Zwirbel", DV=NAME, TU="Nachname", RV=NAME, AP=look()),
        annotation("Widget", 40, FT=Name.Ch, T="Quennell", V="b", Opt=[["a", "Nobody"], ["b", NAME]]),
        annotation("Widget", 60, FT=Name.Btn, T="who", V=Name.Quennell, AS=Name.Quennell, AP=button),
        annotation("Widget", 80, FT=Name.Sig, T="sign", V=item(Name=NAME, Contents=NAME), AP=look()),
    ]
    xfa = pdf.make_stream(f"<xdp><name>{NAME}</name></xdp>".encode())
    root.AcroForm = Dictionary(Fields=[*fields, group, item(FT=Name.Tx, T="unseen", V=NAME)], XFA=xfa)
    note = annotation("Text", 100, Contents=f"Ask {NAME}", T="Xaver", RC=f"<p>{NAME}</p>", NM=NAME, Subj=NAME)
    file = pikepdf.AttachedFileSpec(pdf, NAME.encode(), filename="Quennell.txt").obj
    page.Annots = [
        *fields,
        *group.Kids,
        note,
        annotation("Text", 100, Contents="Agreed", IRT=note),
        annotation("FreeText", 120, Contents=NAME, AP=look()),
        annotation("Stamp", 140, AP=look()),
        annotation("FileAttachment", 160, FS=file),
        annotation("Link", 160, A=Dictionary(S=Name.URI, URI="mailto:quennell@example.org")),
        annotation("Link", 160, A=Dictionary(S=Name.GoTo, D=NAME)),
        annotation("Link", 160, A=Dictionary(S=Name.Launch, F="C:/Users/Quennell/a.exe")),
    ]
    return pdf


def test_every_place_outside_the_pages(bench, no_ocr):
    bench.mask(planted(bench))
    bench.assert_gone("odile", "brandvold", "quennell", "xaver", "zwirbel")
    assert "The report stays." in bench.extracted()
    with pikepdf.open(bench.target) as pdf:
        page = pdf.pages[0].obj
        assert pdf.docinfo.Title == "About [PERSON]"
        bookmark = pdf.Root.Outlines.First
        assert (bookmark.Title, bookmark.Dest[0].objgen, bookmark.First.Title) == ("For [PERSON]", page.objgen, "Part")
        assert pdf.attachments["[PERSON].txt"].get_file().read_bytes() == b"Ask [PERSON]."
        fields = {str(field.T): field for field in pdf.Root.AcroForm.Fields}
        assert set(fields) == {"Nachname", "[PERSON]", "who", "group", "unseen"}
        assert fields["Nachname"].V == fields["group"].V == "[PERSON]"
        assert fields["who"].V == fields["who"].AS != Name.Off
        assert fields["who"].AS in fields["who"].AP.N
        (reply,) = (each for each in page.Annots if "/IRT" in each)
        assert reply.IRT.Contents == "Ask [PERSON]"


def test_detect_reports_what_masking_drops(bench):
    bench.source.write_bytes(saved(planted(bench)))
    places = {finding.place for finding in detect_file(bench.anonymizer(), bench.source)}
    assert {"XMP metadata", "structure tree", "XFA form", "action", "property Author", "bookmark 1"} <= places


def test_an_earlier_revision(bench):
    first = saved(bench.pdf(bench.text(NAME)), compress_streams=False)
    with pikepdf.open(BytesIO(first)) as pdf:
        number, root, size = pdf.pages[0].Contents.objgen[0], pdf.Root.objgen[0], pdf.trailer.Size
    content, previous = bench.text("Second edition"), int(first.split()[-2])
    stream = f"{number} 0 obj <</Length {len(content)}>> stream\n{content}\nendstream endobj\n"
    table = f"xref\n{number} 1\n{len(first):010} 00000 n \ntrailer <</Size {size} /Root {root} 0 R /Prev {previous}>>"
    bench.mask(first + f"{stream}{table}\nstartxref\n{len(first) + len(stream)}\n%%EOF\n".encode())
    assert bench.extracted() == "Second edition"
    bench.assert_gone()


def test_a_file_that_is_cut_short(bench):
    with pytest.raises(InputError, match="cut short"):
        bench.mask(saved(bench.pdf(bench.text("One"), bench.text("Two")))[:-250])


def test_encryption(bench):
    pdf = bench.pdf(bench.text(f"Call {NAME}"))
    bench.mask(saved(pdf, encryption=pikepdf.Encryption(owner="secret", user="")))
    assert bench.extracted() == "Call [PERSON]"
    with pytest.raises(BlockedError, match="password"):
        bench.mask(saved(pdf, encryption=pikepdf.Encryption(owner="secret", user="secret")))


@pytest.mark.parametrize("part", ["attachment", "film", "form"])
def test_parts_that_cannot_be_read(bench, part):
    pdf = bench.pdf(bench.text("Report"))
    data = pdf.make_stream(b"\0\1\2\3 unreadable \xff\0")
    if part == "attachment":
        pdf.attachments["a.bin"] = data.read_bytes()
    elif part == "film":
        pdf.pages[0].Annots = Array([Dictionary(Subtype=Name.Movie, Rect=[0, 0, 9, 9], Movie=Dictionary(F=data))])
    else:
        pdf.Root.AcroForm, pdf.Root.NeedsRendering = Dictionary(XFA=data), True
    with pytest.raises(BlockedError, match=r"attachment 1|page 1, annotation 1|XFA form"):
        bench.mask(pdf)
    for choice in ("drop", "keep"):
        bench.mask(pdf, uninspectable=choice)
        assert ("unreadable" in bench.everything()) == (choice == "keep")


def test_a_letter_by_libreoffice(bench):
    (letter := bench.folder / "letter.html").write_text(LETTER, encoding="utf-8")
    profile = f"-env:UserInstallation={(bench.folder / 'profile').as_uri()}"
    tagged = 'pdf:writer_web_pdf_Export:{"UseTaggedPDF":{"type":"boolean","value":"true"}}'
    bench.run("soffice", profile, "--headless", "--convert-to", tagged, "--outdir", bench.folder, letter)
    bench.mask(letter.with_suffix(".pdf").read_bytes(), Anonymizer(tier="fast", threads=1))
    bench.assert_gone("odile", "brandvold", "quennell", "wölfle", "23125", "0532 0130")
    for kept in ("the first office has confirmed", "The terms are the same as last year."):
        assert kept in bench.extracted()
    seen = bench.seen()
    assert "end of the month" in seen
    assert not any(value in seen for value in ("Brand", "0532", "23125", "lfle"))
    assert bench.target.stat().st_size < 150_000


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_damage_gives_a_result_or_a_clear_error(bench, no_ocr, data):
    whole = bytearray(saved(planted(bench), compress_streams=False, static_id=True))
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, 999)) * len(whole) // 1000
        patch = data.draw(st.sampled_from([b"", b"0", b"null", b"[", b"(", b"/\xff", b"1 0 R", b"-1"]))
        whole[start : start + data.draw(st.sampled_from([1, 5, 40, 4000]))] = patch
    try:
        bench.mask(bytes(whole))
    except (InputError, BlockedError) as error:
        assert "Brandvold" not in str(error)
        assert not bench.target.exists()
    else:
        with pikepdf.open(bench.target) as output:
            assert len(output.pages)
