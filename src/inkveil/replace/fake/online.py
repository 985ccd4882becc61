"""Fake e-mail addresses, user names, URLs and network addresses, from ranges that reach nobody."""

import ipaddress
import re
from collections.abc import Callable
from string import ascii_lowercase, digits

from inkveil.replace.fake.issuer import Form
from inkveil.replace.fake.words import surname
from inkveil.replace.keys import Draw
from inkveil.replace.spelling import cased_like, compact, fold, poured

_DOMAINS = ("example.com", "example.org", "example.net")
_RUN = re.compile(r"[^\W\d_]+|\d+|[._-]")
_MAC = re.compile(r"[0-9a-f]{2}([:-])(?:[0-9a-f]{2}\1){4}[0-9a-f]{2}|[0-9a-f]{4}(?:\.[0-9a-f]{4}){2}", re.IGNORECASE)
_PORT_OR_PREFIX = re.compile(r"(?:(?<=[0-9a-fA-F:])/[0-9]{1,3}|:[0-9]{1,5})$")
_MOST_RUNS = 7

# The stand-in that a word has as part of somebody's name, if it has one.
NameFor = Callable[[str], str | None]


def email(written: str, language: str, name_for: NameFor) -> Form:
    # It may be disguised, as in "ada (at) roth dot org".
    local = re.split(r"[@\s(\[]", written, maxsplit=1)[0]

    def write(core: str) -> str:
        name, _, domain = core.partition("@")
        return core.upper() if written.isupper() else f"{name.title() if local.istitle() else name}@{domain}"

    def draw(choices: Draw, attempt: int) -> str:
        return f"{_handle(choices, attempt, local, language, name_for)}@{choices.pick(_DOMAINS)}"

    return Form("EMAIL", fold(written), draw, write)


def username(written: str, language: str, name_for: NameFor) -> Form:
    name = written.removeprefix("@")
    return Form(
        "USERNAME",
        fold(name),
        lambda draw, attempt: _handle(draw, attempt, name, language, name_for),
        lambda core: written.removesuffix(name) + cased_like(name, core.title()),
    )


def _handle(draw: Draw, attempt: int, model: str, language: str, name_for: NameFor) -> str:
    runs = _RUN.findall(fold(model))[:_MOST_RUNS]
    # A lone word such as "info" is shared by too many addresses to choose the stand-in.
    is_name = sum(run.isalpha() for run in runs) > 1
    pieces = []
    for run in runs:
        if run.isdigit():
            pieces.append(draw.characters(digits, min(len(run), 12)))
        elif not run.isalpha():
            pieces.append(run)
        elif len(run) == 1:
            pieces.append(draw.pick(ascii_lowercase))
        else:
            pieces.append((is_name and name_for(run)) or surname(draw, attempt, language))
    handle = "".join(pieces).strip("._-").lower() or surname(draw, 0, language).lower()
    return handle + draw.characters(digits, min(attempt // 2, 8))


def url(written: str) -> Form:
    opening = re.match(r"(?i)(?:https?://)?(?:www\.)?", written)
    kept = opening[0] if opening else ""
    return Form(
        "URL",
        written.removeprefix(kept),
        lambda draw, _: f"{draw.pick(_DOMAINS)}/{draw.characters(ascii_lowercase + digits, 8)}",
        lambda core: kept + core,
    )


def network_address(written: str) -> Form | None:
    if _MAC.fullmatch(written):
        # 02 marks an address that no maker was given.
        return Form(
            "MAC",
            compact(written).lower(),
            lambda draw, _: f"02{draw.characters('0123456789abcdef', 10)}",
            lambda core: poured(core, written),
        )
    for bare in (written, _PORT_OR_PREFIX.sub("", written)):
        try:
            return _ip(ipaddress.ip_address(bare), bare, written.removeprefix(bare))
        except ValueError:
            continue
    return None


def _ip(address: ipaddress.IPv4Address | ipaddress.IPv6Address, written: str, ending: str) -> Form:
    def draw(choices: Draw, _attempt: int) -> str:
        if address.version == 4:
            return f"10.{choices.below(256)}.{choices.below(256)}.{1 + choices.below(254)}"
        groups = [f"{0x1000 + choices.below(0xF000):x}" for _ in range(6)]
        return ":".join(("2001:db8", *groups))

    return Form(
        "IP",
        str(address) if address.version == 4 else address.packed.hex(),
        draw,
        lambda core: (core.upper() if written.isupper() else core) + ending,
    )
