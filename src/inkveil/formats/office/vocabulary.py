"""Which values in Office's own namespaces are text, and which come from a closed vocabulary. In doubt it is text."""

import re
from typing import Final


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# An attribute is listed by its name, or as "element@name". The text of an element is listed by the element.
# These are text even if they look like a keyword or a number.
TEXT_ATTRIBUTES: Final = _words("""
    name descr title alt tooltip display caption string description comment prompt promptTitle error errorTitle
    displayText text altText altTextSummary totalsRowLabel dataCaption grandTotalCaption rowHeaderCaption
    colHeaderCaption subtotalCaption errorCaption missingCaption stringValue1 stringValue2 displayFolder uniqueName
    sourceName cache command connection odcFile sourceFile url post editPage href src ddeTopic tgtFrame statusBar help
    customMenu documentManagement listItem@value docVar@val attr@val alias@val tag@val default@val listEntry@val
    helpText@val statusText@val tblCaption@val tblDescription@val name@val description@val aliases@val lvlText@val
    connectString@val query@val mailSubject@val udl@val table@val mappedName@val uniqueTag@val filter@val
    customFilter@val inputCells@val s@v item@n i@n value@val property@value
""")
PEOPLE: Final = {
    **dict.fromkeys(_words("author initials userName refreshedBy lastModifiedBy creator Manager"), "PERSON"),
    **dict.fromkeys(_words("person@displayName scenario@user userInfo@name"), "PERSON"),
    "userId": "USERNAME",
}
# What programs write where they know no author.
NOBODY: Final = re.compile(
    r"python-docx|openpyxl|Apache POI|Unknown(?: Author)?|Author|Autor|Auteur|Autore|Microsoft Office User|None"
    r"|tc=\{[0-9A-F-]{36}\}",
    re.IGNORECASE,
)
# Fonts are often named after people, and the built-in styles are named in the user's language.
MACHINE: Final = _words("""
    typeface panose script ascii hAnsi eastAsia cs font font@name altName@val rFont@val mathFont@val lsdException@name
    compatSetting@name compatSetting@val gd@name fmla gdRefX gdRefY dateFormat@val style path eqn adj coordsize
    connectlocs connectangles textboxrect wrapcoords inset Ignorable Requires ContentType Extension PartName
    Relationship@Type sqref ref hash salt hashValue saltValue cryptProvider algorithmName workbookHashValue
    workbookSaltValue revisionsHashValue revisionsSaltValue noLineBreaksAfter@val noLineBreaksBefore@val
    theme@name clrScheme@name fontScheme@name fmtScheme@name themeFamily@name tableStyleInfo@name
    pivotTableStyleInfo@name feature@name smartTagType@name layoutNode@name forEach@name choose@name if@name else@name
    presName axis ptType Application AppVersion created modified lastPrinted revision language formatCode
""")
LONGEST: Final = {
    **dict.fromkeys(("alias@val", "tag@val"), 64),
    **dict.fromkeys(("promptTitle", "errorTitle"), 32),
    **dict.fromkeys(("prompt", "error", "tooltip", "default@val", "listEntry@val", "helpText@val"), 255),
    "statusText@val": 140,
}
# A keyword, measure, colour, identifier or time stamp; or a list of numbers.
KEYWORD: Final = re.compile(r"[A-Za-z0-9_.:+#%{},$-]*+|[-\d.,;% ]*+|#?\w+ \[\d+\]")
SMALL_VALUE: Final = re.compile(
    r"\s*(?:-?\d{1,6}|true|false|\{?[0-9A-F]{8}(?:-[0-9A-F]{4}){3}-[0-9A-F]{12}\}?)\s*", re.I
)
# What Office calls a thing that the user has not named.
DEFAULT_NAME: Final = re.compile(
    r"(?:Picture|Image|Grafik|Bild|Immagine|Imagen|Chart|Diagramm|Graphique|Grafico|Gráfico|Text ?Box|Textfeld|Shape"
    r"|Frame|Rectangle|Sheet|Tabelle|Feuil|Foglio|Hoja|Table|Tableau|Tabella|Tabla|PivotTable|Text|Check) ?\d+"
    r"|_(?:Toc|Ref|Hlk|Hlt)\d+|_GoBack|_top|OLE_LINK\d+|_xl\w+\.\w+|__\w+__[\d_]+"
)
PART_NAME: Final = re.compile(
    r"""(?:_rels|\[content_types\]|docprops|word|xl|custom(?:xml|ui|property)?|core|app|document|glossary|media|image
    |styles?(?:witheffects)?|settings|websettings|fonttable|numbering|theme(?:override)?|header|footer|footnotes|endnotes
    |comments?(?:extended|ids|extensible)?|people|item(?:props)?|charts?|chartex|colors|diagrams|data|layout|quickstyle
    |drawings?|embeddings|microsoft_excel_worksheet|oleobject|afchunk|workbook|(?:work|chart)?sheets?|sharedstrings
    |calcchain|tables?|vmldrawing(?:hf)?|pivot(?:tables?|cache(?:definition|records)?)|externallinks?|connections
    |querytables?|threadedcomments?|persons?|metadata|ctrlprops?|slicers?|slicercaches?|vbaproject|hdphoto|)\d*
    (?:\.[a-z]{2,4})?(?:\.rels)?""",
    re.VERBOSE | re.IGNORECASE,
)
