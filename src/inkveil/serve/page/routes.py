"""The routes of the page. Those under `/page/` are no public interface, and change with it."""

from typing import Annotated, Final

from fastapi import APIRouter, Request, Response
from pydantic import Field

from inkveil.serve.page import drafts, filtering
from inkveil.serve.page.assets import asset
from inkveil.serve.refusals import Refusal
from inkveil.serve.replies import reply
from inkveil.serve.schemas import Strict
from inkveil.serve.service import run

MOST_TEXTS: Final = 2_000
MOST_CHARACTERS: Final = 1_000_000
MOST_WORDS: Final = 20_000

router = APIRouter(include_in_schema=False)


class Texts(Strict):
    texts: list[str]


class Drafting(Texts):
    policy: str | None = None
    tier: str | None = None


class Matching(Texts):
    words: list[str]


class Labels(Strict):
    labels: Annotated[list[str], Field(max_length=MOST_TEXTS)]


@router.get("/")
async def page() -> Response:
    return asset("index.html")


@router.get("/static/{name:path}")
async def static(name: str) -> Response:
    return asset(name)


@router.post("/page/drafts")
async def draft(request: Request, body: Drafting) -> Response:
    return reply({"results": await run(request, drafts.draft, _limited(body.texts), body.policy, body.tier)})


@router.post("/page/matches")
async def match(request: Request, body: Matching) -> Response:
    if len(body.words) > MOST_WORDS:
        raise Refusal(413, f"the word list may have {MOST_WORDS:,} entries; `inkveil audit` takes longer ones")
    return reply({"results": await run(request, filtering.match, _limited(body.texts), body.words)})


@router.post("/page/scores")
async def score(request: Request, body: Texts) -> Response:
    return reply({"results": await run(request, filtering.score, _limited(body.texts))})


@router.post("/page/truths")
async def interpret(request: Request, body: Labels) -> Response:
    return reply({"results": await run(request, filtering.interpret, body.labels)})


def _limited(texts: list[str]) -> list[str]:
    if len(texts) > MOST_TEXTS or sum(map(len, texts)) > MOST_CHARACTERS:
        raise Refusal(413, f"a request may hold {MOST_TEXTS:,} texts and {MOST_CHARACTERS:,} characters")
    return texts
