"""The routes that describe the server. Two also answer at the root, where tools look for them."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from inkveil.serve.refusals import Refusal
from inkveil.serve.replies import reply
from inkveil.serve.service import service_of
from inkveil.serve.v1 import results

router = APIRouter()


@router.get("/v1/options", response_model=results.Options)
async def options(request: Request) -> Response:
    """The policies, tiers, operators and formats on offer, and the limits."""
    return reply(service_of(request).offer)


@router.get("/v1/health", response_model=results.Health, responses={503: {"model": results.Error}})
async def health(request: Request) -> Response:
    """Needs no token, and never waits in the queue."""
    if not service_of(request).pool.is_healthy:
        raise Refusal(503, "no worker could be started again")
    return reply({"status": "ok"})


@router.get("/metrics", include_in_schema=False)
@router.get("/v1/metrics", response_class=PlainTextResponse)
async def metrics(request: Request) -> Response:
    """For Prometheus."""
    return Response(service_of(request).metrics.exposition(), media_type="text/plain; version=0.0.4")


@router.get("/openapi.json", include_in_schema=False)
@router.get("/v1/openapi.json", include_in_schema=False)
async def openapi(request: Request) -> Response:
    description = request.app.openapi()
    components = description["components"] | {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}}
    return reply(description | {"components": components, "security": [{"token": []}, {}]})
