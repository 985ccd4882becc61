"""Fake phone numbers, from the ranges kept for fiction where a country has them."""

import re
from string import digits

from inkveil.replace.fake.issuer import Form
from inkveil.replace.keys import Draw
from inkveil.replace.spelling import compact, poured

_NUMBER = re.compile(r"([0-9\s()./+‐‑–-]++)(?:((?:x|ext|poste|int|dw)\.? ?)([0-9]+))?", re.IGNORECASE)
# Country codes are free of prefixes: 1 and 7 have one digit, these have two, and the others three.
_COUNTRY = r"[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|[0-9]{3}"
_ABROAD = re.compile(rf"\(?(?:\+ ?|00)({_COUNTRY})\)?[\s.-]*(?:\(0\))?")
_AREA_CODES = (
    "201 202 203 205 206 207 208 212 213 214 215 216 217 218 301 302 303 304 305 307 308 309 310 312 313 314 315 316 "
    "317 318 319 401 402 404 405 406 407 408 410 412 413 414 415 417 419 501 502 503 504 505 507 508 509 510 512 513 "
    "515 516 517 518 601 602 603 605 606 607 608 609 612 614 615 616 617 618 619 701 702 703 704 707 708 712 713 714 "
    "715 716 717 718 719 801 802 803 804 805 806 808 812 813 814 815 816 817 818 901 904 906 907 908 909 912 913 914"
)
# For each country: how its mobile numbers begin, then the reserved beginnings for those and for the others.
_RESERVED = {
    "1": ((), (), tuple(f"{area}55501" for area in _AREA_CODES.split())),
    "44": (("7",), ("7700900",), ("2079460", "1134960", "1144960", "1214960", "1314960", "1614960", "1632960")),
    "33": (("6", "7"), ("63998",), ("19900", "26191", "35301", "46571", "53649")),
    "49": (("15", "16", "17"), ("17139200", "176040690"), ("3023125", "6990009", "4066969", "2214710", "8999998")),
}


def phone(written: str, language: str) -> Form | None:
    if not (match := _NUMBER.fullmatch(written)):
        return None
    number, word, extension = match.groups("")
    country, kept = _country(number, language)
    national = compact(number[kept:])
    if len(national) < 4:
        return None

    def draw(choices: Draw, attempt: int) -> str:
        return (
            f"{country}:{_national(choices, attempt, country, national)}:{choices.characters(digits, len(extension))}"
        )

    def write(core: str) -> str:
        _, new_number, new_extension = core.split(":")
        return number[:kept] + poured(new_number, number[kept:]) + word + new_extension

    return Form("PHONE", f"{country}:{national}:{extension}", draw, write)


def _country(written: str, language: str) -> tuple[str, int]:
    """The calling code, if it can be told, and how many characters come before the national number."""
    if abroad := _ABROAD.match(written):
        return abroad[1], abroad.end()
    number = compact(written)
    if number.startswith("0"):
        by_length = {10: "33", 11: "44"}.get(len(number), "")
        return {"de": "49", "it": "39"}.get(language, by_length), 0 if language == "it" else written.index("0") + 1
    if len(number) == 11 and number[0] == "1":
        return "1", written.index("1") + 1
    if language in ("it", "es") and len(number) == (10 if language == "it" else 9):
        return "39" if language == "it" else "34", 0
    return "1" if len(number) in (7, 10) else "", 0


def _national(draw: Draw, attempt: int, country: str, number: str) -> str:
    if country == "1" and len(number) == 7:
        return f"55501{draw.characters(digits, 2)}"
    if country not in _RESERVED:
        return number[0] + draw.characters(digits, len(number) - 1)
    mobile, mobiles, others = _RESERVED[country]
    # The ranges for mobiles are small, and run out first.
    beginnings = mobiles if number.startswith(mobile) and attempt < 20 else others
    beginning = draw.pick([each for each in beginnings if len(each) + 2 <= len(number)] or beginnings)
    length = max(len(number), 9 if country == "33" else 10, len(beginning) + 2)
    return beginning + draw.characters(digits, length - len(beginning))
