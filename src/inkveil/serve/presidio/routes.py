"""Presidio's routes. Bodies go to the workers unparsed, which leaves this process little to do."""

from collections.abc import Callable

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from starlette.routing import Route

from inkveil.serve.engines import Engines
from inkveil.serve.presidio import analyzer, anonymizer
from inkveil.serve.presidio.entities import supported
from inkveil.serve.presidio.operators import ANONYMIZERS, DEANONYMIZERS
from inkveil.serve.replies import reply
from inkveil.serve.service import run, service_of
from inkveil.serve.v1.about import health as check_health

router = APIRouter()


def _plain(path: str, task: Callable[[Engines, bytes], bytes]) -> Route:
    async def endpoint(request: Request) -> Response:
        request.scope["route"] = route  # for the metrics and the log
        return reply(await run(request, task, await request.body()))

    route = Route(path, endpoint, methods=["POST"], name=task.__name__)
    return route


# Gateways call these for every prompt, and they need none of the work that FastAPI does for a route of its own.
PLAIN_ROUTES = (
    _plain("/analyze", analyzer.analyze),
    _plain("/anonymize", anonymizer.anonymize),
    _plain("/deanonymize", anonymizer.deanonymize),
)


@router.api_route("/health", methods=["GET", "HEAD"])
async def health(request: Request) -> Response:
    await check_health(request)
    return PlainTextResponse("Presidio Analyzer service is up")


@router.get("/supportedentities")
async def supported_entities(request: Request, language: str = "") -> Response:
    return reply(_entities(request, language))


@router.get("/recognizers")
async def recognizers(request: Request, language: str = "") -> Response:
    _entities(request, language)
    return reply(analyzer.RECOGNIZERS)


@router.get("/anonymizers")
async def anonymizers() -> Response:
    return reply(["custom", *ANONYMIZERS])


@router.get("/deanonymizers")
async def deanonymizers() -> Response:
    return reply(list(DEANONYMIZERS))


def _entities(request: Request, language: str) -> list[str]:
    if language:
        analyzer.check_language(language)
    offer = service_of(request).offer
    return supported(offer["policies"][offer["defaults"]["policy"]])
