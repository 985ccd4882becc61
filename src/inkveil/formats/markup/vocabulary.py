"""The words and numbers that belong to HTML, SVG and CSS themselves, and so say nothing about anyone."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


INLINE = _words(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd mark nobr q s samp small span strike"
    " strong sub sup time tspan textpath tt u var wbr o:p"
)
BLOCKS = _words(
    "address area article aside audio base blockquote body br button canvas caption center col colgroup dd details"
    " dialog div dl dt embed fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6 head header"
    " hgroup hr html iframe input label legend li link main map menu meta meter nav noframes noscript object ol"
    " optgroup option output p param picture pre progress rp rt ruby script search section select slot source style"
    " summary table tbody td template textarea tfoot th thead title tr track ul video xmp"
    " svg g defs desc text path rect circle ellipse line polygon polyline use image symbol math"
)
FLAGS = _words(
    "allowfullscreen async autofocus autoplay checked compact controls crossorigin default defer disabled download"
    " hidden inert ismap itemscope loop multiple muted nomodule noshade novalidate nowrap open playsinline readonly"
    " required reversed selected"
)
_SETTINGS = _words(
    "align valign type rel method enctype target dir lang charset http-equiv role scope shape media loading wrap clear"
    " autocomplete crossorigin preload decoding referrerpolicy sandbox itemprop property fill stroke color"
    " bgcolor link vlink alink display visibility overflow text-anchor font-weight font-style fill-rule clip-rule"
    " stroke-linecap stroke-linejoin preserveaspectratio aria-hidden space nil"
)
_GEOMETRY = _words(
    "width height border cellpadding cellspacing colspan rowspan span size rows cols maxlength tabindex hspace vspace"
    " x y x1 x2 y1 y2 cx cy r rx ry dx dy d points transform viewbox offset opacity fill-opacity stroke-opacity"
    " stroke-width stroke-dasharray stroke-miterlimit font-size textlength gradienttransform"
)
_FONTS = (
    "aptos|arial|black|blinkmacsystemfont|calibri|cambria|cantarell|comic|consolas|courier|emoji|franklin"
    "|dejavu|freesans|garamond|geneva|georgia|gothic|grande|helvetica|lato|liberation|light|lucida|math|menlo|monaco|mono|monospace"
    "|montserrat|ms|narrow|neue|new|noto|open|palatino|roboto|roman|sans|segoe|serif|symbol|system|tahoma|times"
    "|trebuchet|ubuntu|ui|unicode|verdana|wingdings|apple|color"
)
_FONT = re.compile(rf"(?:(?:{_FONTS})\b|[\s,'\"-])*+", re.IGNORECASE)
_SETTING = re.compile(r"#[0-9a-fA-F]{3,8}|_?[a-z]+(?:-[A-Z]{2})?|[a-z]+/[a-z+-]+|(?i:utf-8|content-type)")
_SHAPE = re.compile(
    r"(?:[\d\s.,()%+-]++|[MmLlHhVvCcSsQqTtAaZze](?![a-z]{2})|matrix|translate|scale|rotate|p[xt]|[cem]m)*+"
)
_UNIVERSAL = re.compile(
    r"true|false|string|float|int|boolean|#[0-9a-fA-F]{6}|-?\d{1,4}(?:\.\d+)?(?:in|[cme]m|p[tx]|%)|xsd?:[A-Za-z]+"
    r"|(?:application|text|image|audio|video|font)/[a-z0-9.+-]+"
)
# The attributes in which OpenDocument and XSL-FO name styles and settings, and the words that they hold.
_FORMATTING = re.compile(r"(?:style|fo|config|loext|officeooo):[\w-]+|\w+:(?:[\w-]*style-name|font-family)")
_FORMATTING_WORD = re.compile(r"(?!.*\d{9})[\w.-]+")
_STANDARD = re.compile(
    r"(?:https?://(?:www\.w3\.org|schemas?\.[\w.]+|purl\.org|ns\.adobe\.com|openoffice\.org)|urn:(?:oasis|schemas|iso))"
    r"[\w/.:#-]*"
)
_MEASURE = (
    r"#[0-9a-fA-F]{3,8}\b|(?:\d{1,4}(?:\.\d++)?|\.\d++)(?:[a-z]{1,4}\b|%)?+(?![\d.-])|[a-z][\w-]*+\(|[\s,()/!*+:-]"
)
_STYLE_VALUES = {
    False: re.compile(rf"(?:{_MEASURE})*+"),
    True: re.compile(rf"(?:{_MEASURE}|(?i:{_FONTS})\b|[a-z]++(?:-[A-Z]{{2}}\b)?(?![.@\d])|[A-Z]{{2}}-[A-Z]{{2}}\b)*+"),
}
_STYLE_NAME = re.compile(r"(?:(?:Mso[A-Za-z]+|WordSection\d+|(?:gmail|moz)[_-][a-z_-]+|[a-z]{1,3}\d{0,2})(?:\s+|\Z))++")


def is_font(text: str) -> bool:
    return _FONT.fullmatch(text) is not None


def is_style_name(text: str) -> bool:
    return _STYLE_NAME.fullmatch(text) is not None


def is_style_value(text: str, *, keywords: bool) -> bool:
    return _STYLE_VALUES[keywords].fullmatch(text) is not None


def is_standard(link: str) -> bool:
    """Whether it names a public standard, as namespaces do."""
    return _STANDARD.fullmatch(link) is not None


def is_formatting(name: str, value: str) -> bool:
    return bool(_FORMATTING.fullmatch(name) and (_FORMATTING_WORD.fullmatch(value) or is_font(value)))


def is_machine_value(name: str, value: str, *, drawn: bool) -> bool:
    """`drawn` is true in HTML and SVG. In other XML, an attribute called `name` or `x` can hold anything."""
    if is_standard(value) or _UNIVERSAL.fullmatch(value):
        return True
    if not drawn:
        return False
    if name in _GEOMETRY:
        return _SHAPE.fullmatch(value) is not None
    if name in ("face", "font-family"):
        return is_font(value)
    if name == "class":
        return is_style_name(value)
    return name in _SETTINGS and _SETTING.fullmatch(value) is not None
