"""The web page: its files, and the routes under `/page/` that only it uses."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inkveil.serve.page.routes import router

__all__ = ["router"]


def __getattr__(name: str) -> Any:
    # Workers import this package for its jobs, and have no use for FastAPI.
    if name != "router":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from inkveil.serve.page.routes import router

    return router
