# ruff: noqa: E501
import base64
import subprocess
from io import BytesIO

import docx
import openpyxl
import pytest
from PIL import Image, ImageDraw, ImageFont

from inkveil import Anonymizer
from inkveil.errors import BlockedError
from inkveil.files import detect_file, restore_file

pytestmark = pytest.mark.heavy

# The author is a person by definition, so even the tier without a model knows this name everywhere.
NAME, MAIL = "Odalys Brandvold", "o.brandvold@posteo.de"
WORDS = ("Odalys", "Brandvold")
BODY = "word/document.xml"
TRACKED = 'w:id="7" w:author="Odalys Brandvold"'


def run(text, tag="t"):
    return f'<w:r><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'


def field(*codes):
    marks = [f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")]
    return f"<w:p>{marks[0]}{''.join(run(code, 'instrText') for code in codes)}{marks[1]}{run('here')}{marks[2]}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc><w:p>{run(text)}</w:p></w:tc>" for text in row) for row in rows)
    grid = '<w:gridCol w:w="2500"/>' * len(rows[0])
    return f"<w:tbl><w:tblGrid>{grid}</w:tblGrid>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl><w:p/>"


def drawing(inside):
    return (
        '<w:p><w:r><w:drawing><wp:inline><wp:extent cx="9" cy="9"/><wp:docPr id="9" name="Picture 9"/><a:graphic>'
        f'<a:graphicData uri="x">{inside}</a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>'
    )


@pytest.fixture
def document(tmp_path, package):
    def build(body="", author=NAME):
        new = docx.Document()
        new.core_properties.author = author
        new.save(tmp_path / "in.docx")
        built = package(tmp_path / "in.docx")
        built.insert(BODY, "body", body)
        return built

    return build


SPLIT = f"<w:p>{run('Signed by Oda')}<w:proofErr/><w:r><w:rPr><w:b/></w:rPr><w:t>lys Brand</w:t></w:r>{run('vold today')}</w:p>"
BOX = f"<w:txbxContent>{SPLIT}</w:txbxContent>"
IN_THE_BODY = {
    "runs": SPLIT,
    "tab": "<w:p><w:r><w:t>Odalys</w:t><w:tab/><w:t>Brandvold</w:t></w:r></w:p>",
    "deleted": f"<w:p><w:del {TRACKED}>{run('Odalys Br', 'delText')}{run('andvold', 'delText')}</w:del></w:p>",
    "inserted, then deleted": f"<w:p>{run('Odalys ')}<w:ins {TRACKED}><w:del {TRACKED}>{run('Brandvold', 'delText')}</w:del></w:ins></w:p>",
    "field": field(' HYPERLINK "mailto:o.brand', 'vold@posteo.de" \\o "Odalys Brandvold" '),
    "simple field": f'<w:p><w:fldSimple w:instr=" AUTHOR {NAME} \\* MERGEFORMAT "/></w:p>',
    "form field": f'<w:p><w:r><w:fldChar><w:ffData><w:textInput><w:default w:val="{NAME}"/></w:textInput></w:ffData></w:fldChar></w:r></w:p>',
    "control": f'<w:sdt><w:sdtPr><w:alias w:val="{NAME}"/><w:comboBox><w:listItem w:displayText="{NAME}" w:value="{MAIL}"/></w:comboBox></w:sdtPr></w:sdt>',
    "text box": (
        f'<w:p><w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wps:txbx>{BOX}</wps:txbx></w:drawing></mc:Choice>'
        f"<mc:Fallback><w:pict><v:shape><v:textbox>{BOX}</v:textbox></v:shape></w:pict></mc:Fallback></mc:AlternateContent></w:r></w:p>"
    ),
    "alt text": f'<w:p><w:r><w:drawing><wp:docPr id="1" name="odalys_brandvold.png" descr="{NAME}"/></w:drawing></w:r></w:p>',
    "watermark": f'<w:p><w:r><w:pict><v:shape><v:textpath string="For {NAME}"/></v:shape></w:pict></w:r></w:p>',
    "equation": "<w:p><m:oMath><m:r><m:t>Odalys </m:t></m:r><m:r><m:t>Brandvold</m:t></m:r></m:oMath></w:p>",
    "unknown markup": f'<w:p><w:novel w:what="{MAIL}">{NAME}</w:novel>{NAME}<!-- {NAME} --><?note {NAME}?></w:p>',
}  # fmt: skip
IN_A_PART = {
    "footnotes": f"<w:footnotes><w:footnote>{SPLIT}</w:footnote></w:footnotes>",
    "header9": f"<w:hdr>{SPLIT}</w:hdr>",
    "comments": f'<w:comments><w:comment w:author="{NAME}" w:initials="Odalys">{SPLIT}</w:comment></w:comments>',
    "people": f'<w15:people><w15:person w15:author="{NAME}"><w15:presenceInfo w15:userId="obrandvold"/></w15:person></w15:people>',
    "glossary/document": f"<w:glossaryDocument><w:docPart><w:docPartBody>{SPLIT}</w:docPartBody></w:docPart></w:glossaryDocument>",
    "diagrams/data1": "<dgm:dataModel><a:p><a:r><a:t>Odalys B</a:t></a:r><a:r><a:t>randvold</a:t></a:r></a:p></dgm:dataModel>",
    "item7": '<case xmlns="urn:acme" owner="Odalys Brandvold"><Nachname>Brandvold</Nachname></case>',
    "custom": f'<op:Properties><op:property pid="2" name="{NAME}"><vt:lpwstr>{MAIL}</vt:lpwstr></op:property></op:Properties>',
    "Odalys_Brandvold": "<w:hdr/>",
}  # fmt: skip


def test_every_hiding_place_is_masked(document, masked):
    built = document("".join(IN_THE_BODY.values()))
    for name, markup in IN_A_PART.items():
        built.add(f"word/{name}.xml", markup, BODY, "other")
    built.link(BODY, "hyperlink", "https://example.org/team?who=Odalys%20Brandvold&x=1", external=True)
    built.link("word/settings.xml", "attachedTemplate", "file:///C:\\Users\\obrandvold\\Normal.dotm", external=True)
    settings = f'<w:mailMerge><w:query w:val="WHERE mail = \'{MAIL}\'"/></w:mailMerge><w:docVar w:name="Surname" w:val="Brandvold"/>'  # fmt: skip
    built.insert("word/settings.xml", "settings", settings)
    built.insert("docProps/app.xml", "Properties", f"<ep:Manager>{NAME}</ep:Manager>")
    built.add("word/afchunk.htm", f"<html><p>{NAME}</p></html>".encode(), BODY, "aFChunk", "text/html")
    built.parts["word/orphan.xml"] = f"<left>{MAIL}</left>".encode()
    built.comment = NAME.encode()

    result = masked(built.save())

    assert result.holding(*WORDS) == []
    assert "https://example.org/team?who=%5BPERSON%5D&x=1" in result.all("word/_rels/document.xml.rels", "//@Target")
    assert "".join(result.all(BODY, "//w:instrText/text()")) == ' HYPERLINK "mailto:%5BEMAIL%5D" \\o "[PERSON]" '


def test_formatting_stays_and_the_stand_in_takes_that_of_the_first_run(document, masked):
    paragraph = docx.Document(masked(document(SPLIT).save()).path).paragraphs[0]
    assert [(run.text, run.bold) for run in paragraph.runs] == [
        ("Signed by [PERSON]", None),
        ("", True),
        (" today", None),
    ]


def test_both_readings_of_a_tracked_change_get_their_own_stand_in(document, masked):
    change = f"<w:del {TRACKED}>{run('ferro', 'delText')}</w:del><w:ins {TRACKED}>{run('quist')}</w:ins>"
    path = document(f"<w:p>{run('To ilka.')}{change}{run('@posteo.de now')}</w:p>").save()
    result = masked(path, Anonymizer(tier="rules", operator="numbered"))
    assert "".join(result.all(BODY, "//w:t/text()")) == "To [EMAIL_1] now"
    assert "".join(result.all(BODY, "//w:p/w:r/w:t/text() | //w:delText/text()")) == "To [EMAIL_2] now"


def test_references_follow_a_bookmark_and_a_style(document, masked):
    built = document(
        field(" REF Odalys_Brandvold \\h ")
        + '<w:p><w:pPr><w:pStyle w:val="OdalysBrandvold"/></w:pPr><w:hyperlink w:anchor="Odalys_Brandvold"/>'
        '<w:bookmarkStart w:id="1" w:name="Odalys_Brandvold"/></w:p>'
    )
    style = f'<w:style w:customStyle="1" w:styleId="OdalysBrandvold"><w:name w:val="{NAME}"/></w:style>'
    built.insert("word/styles.xml", "styles", style, at=None)
    result = masked(built.save())
    assert result.holding(*WORDS) == []
    assert result.all(BODY, "//@w:name | //@w:anchor") == ["_PERSON_"] * 2
    assert result.all(BODY, "//w:instrText/text()") == [" REF _PERSON_ \\h "]
    assert result.all(BODY, "//w:pStyle/@w:val") == result.all("word/styles.xml", "//w:style[last()]/@w:styleId")


def test_headings_labels_and_titles_of_controls_are_cues(document, masked):
    control = (
        f'<w:sdt><w:sdtPr><w:alias w:val="Cognome"/></w:sdtPr><w:sdtContent>{run("Tessari")}</w:sdtContent></w:sdt>'
    )
    picker = (
        '<w:sdt><w:sdtPr><w:tag w:val="Geburtsdatum"/><w:date w:fullDate="1971-03-09T00:00:00Z"/></w:sdtPr>'
        f"<w:sdtContent>{run('09.03.1971')}</w:sdtContent></w:sdt>"
    )
    body = table(("Nachname", "Beruf"), ("Koch", "Koch")) + table(("Surname", "Ferro"), ("First name", "Ilka"))
    result = masked(document(f"{body}<w:p>{run('Ok ')}{control}</w:p><w:p>{picker}</w:p>").save())
    tables = docx.Document(result.path).tables
    assert tables[0].cell(1, 0).text == "[PERSON]"
    assert [cell.text for cell in tables[1].columns[0].cells] == ["Surname", "First name"]
    assert result.holding("Ferro", "Ilka", "Tessari", "1971") == []


def test_columns_are_forced_and_kept(document, masked):
    path = document(table(("Code", "Email"), ("zx", MAIL))).save()
    result = masked(path, columns={"code": "PERSONAL_ID"}, keep_columns=["email"])
    assert [cell.text for cell in docx.Document(result.path).tables[0].rows[1].cells] == ["[PERSONAL_ID]", MAIL]


def test_a_chart_follows_its_embedded_workbook(document, masked, package, tmp_path):
    book, data = openpyxl.Workbook(), BytesIO()
    for row in (("Surname", "Age"), ("Quist", 47)):
        book.active.append(row)
    book.save(data)
    built = document()
    chart = (
        "<c:chartSpace><c:strRef><c:f>Sheet!$A$2</c:f><c:strCache><c:pt><c:v>Quist</c:v></c:pt></c:strCache></c:strRef>"
        "<c:numRef><c:f>Sheet!$B$2</c:f><c:numCache><c:pt><c:v>47</c:v></c:pt></c:numCache></c:numRef></c:chartSpace>"
    )
    built.add("word/charts/chart1.xml", chart, BODY, "chart")
    built.add("word/embeddings/data.xlsx", data.getvalue(), "word/charts/chart1.xml", "package", "application/zip")
    result = masked(built.save())
    assert result.all("word/charts/chart1.xml", "//c:v/text()") == ["[PERSON]"]
    (tmp_path / "inner.xlsx").write_bytes(result.parts["word/embeddings/data.xlsx"])
    assert package(tmp_path / "inner.xlsx").holding("Quist") == []


def test_thumbnails_fonts_and_packed_copies_always_go(document, masked):
    packed = base64.b64encode(NAME.encode()).decode()
    built = document(f'<w:p><w:r><w:pict><v:shape o:gfxdata="{packed}"/></w:pict></w:r></w:p>')
    font = built.add("word/fonts/font1.odttf", b"\x01\x02", "word/fontTable.xml", "font", "application/x-font")
    built.insert("word/fontTable.xml", "font", f'<w:embedRegular r:id="{font}"/>', at=None)
    assert "docProps/thumbnail.jpeg" in built.parts
    assert masked(built.save(), uninspectable="keep").holding("thumbnail", "odttf", "embedRegular", packed) == []


def with_opaque_parts(built):
    ole = built.add("word/embeddings/oleObject1.bin", b"\xd0\xcf\x11\xe0\0", BODY, "oleObject", "application/x-ole")
    picture = built.add("word/media/image1.emf", b"\x01\0\0\0 EMF\0", BODY, "image", "image/x-emf")
    built.add("word/vbaProject.bin", b"\0\x01", BODY, "vbaProject", "application/vnd.ms-office.vbaProject")
    built.insert(BODY, "body", f'<w:p>{run("Stays")}<w:r><w:object><o:OLEObject r:id="{ole}"/></w:object></w:r></w:p>')
    built.insert(
        BODY, "body", drawing(f'<pic:pic><pic:blipFill><a:blip r:embed="{picture}"/></pic:blipFill></pic:pic>')
    )
    return built.save()


def test_opaque_parts_block_or_are_dropped_or_kept(document, masked):
    path = with_opaque_parts(document())
    with pytest.raises(BlockedError, match=r"word/embeddings/oleObject1\.bin: is an embedded OLE object"):
        masked(path)
    dropped = masked(path, uninspectable="drop")
    assert dropped.holding("oleObject1", "image1", "vbaProject", "w:drawing", "w:object") == []
    assert dropped.all(BODY, "//w:t/text()") == ["Stays"]
    assert masked(path, uninspectable="keep").parts["word/vbaProject.bin"] == b"\0\x01"


def test_the_strict_dialect_is_read_alike(document, masked):
    built = document(SPLIT)
    built.replace(BODY, "schemas.openxmlformats.org/wordprocessingml/2006", "purl.oclc.org/ooxml/wordprocessingml")
    assert masked(built.save()).holding(*WORDS) == []


def test_detect_gives_part_and_paragraph(document, rules):
    places = [finding.place for finding in detect_file(rules, document(f"<w:p/>{SPLIT}").save())]
    assert f"part {BODY}, paragraph 2" in places


def test_restore_brings_the_text_back(document, masked, package, tmp_path):
    anonymizer = Anonymizer(tier="rules", operator="numbered")
    built = document(SPLIT + IN_THE_BODY["field"] + '<w:p><w:bookmarkStart w:id="1" w:name="Odalys_Brandvold"/></w:p>')
    restore_file(anonymizer, masked(built.save(), anonymizer).path, tmp_path / "back.docx")
    back = package(tmp_path / "back.docx")
    for path in ("//w:t/text()", "//w:instrText/text()", "//@w:name"):
        assert "".join(back.all(BODY, path)) == "".join(built.all(BODY, path))


def test_libreoffice_writes_the_input_and_opens_the_output(document, masked, libreoffice, pdf_text):
    built = document(SPLIT + IN_THE_BODY["deleted"] + IN_THE_BODY["field"] + table(("Surname", "Room"), ("Ferro", "B")))
    new = docx.Document(built.save())
    new.sections[0].header.paragraphs[0].text = f"Prepared for {NAME}"
    new.add_comment(new.paragraphs[0].runs[0], f"Ask {MAIL}", author=NAME)
    new.save(built.path)
    results = [masked(path) for path in (built.path, *libreoffice("docx", built.path))]
    results.append(masked(with_opaque_parts(type(built)(built.path)), uninspectable="drop"))
    for result, rendered in zip(results, libreoffice("pdf", *(result.path for result in results)), strict=True):
        assert result.holding(*WORDS, "Ferro") == []
        assert "Signed by [PERSON] today" in pdf_text(rendered)
        assert "Prepared for [PERSON]" in pdf_text(rendered)


def test_a_picture_is_read_by_ocr(tmp_path, masked):
    picture = Image.new("L", (520, 70), 255)
    ImageDraw.Draw(picture).text((15, 15), f"Signed by {NAME}", 0, ImageFont.load_default(32))
    picture.save(file := BytesIO(), "PNG")
    new = docx.Document()
    new.core_properties.author = NAME
    new.add_picture(file)
    new.save(tmp_path / "in.docx")
    result = masked(tmp_path / "in.docx").parts["word/media/image1.png"]
    seen = subprocess.run(["tesseract", "stdin", "stdout"], input=result, capture_output=True, check=True).stdout
    assert b"Signed" in seen
    assert not any(word.encode() in seen for word in WORDS)


def test_a_value_does_not_run_on_into_the_next_link(document, masked, marks):
    greedy = Anonymizer(tier="rules", taggers=[marks((r"Via Pini 7(?: +Chat)?", "ADDRESS", 1.0))])
    links = [
        f'<w:hyperlink w:anchor="to{at}">{run(text)}</w:hyperlink>' for at, text in enumerate(("Via Pini 7", "Chat"))
    ]
    result = masked(document(f"<w:p>{run(' ').join(links)}</w:p>").save(), greedy)
    assert result.all(BODY, "//w:t/text()") == ["[ADDRESS]", " ", "Chat"]
