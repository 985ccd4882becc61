"""The public names, arguments, flags and routes. `python -m tests.surface` records deliberate additions."""

import inspect
from importlib import import_module
from pathlib import Path

import typer

from inkveil.cli import app
from inkveil.serve import page
from inkveil.serve.presidio import routes as presidio
from inkveil.serve.v1 import about, files, texts

RECORD = Path(__file__).parent / "data" / "surface.txt"
PUBLIC_MODULES = ("", ".files", ".logs", ".evaluate", ".rewrite", ".corpus", ".corpus.filters")


def names():
    for module in (import_module(f"inkveil{name}") for name in PUBLIC_MODULES):
        for name in module.__all__:
            yield from _with_arguments(f"{module.__name__}.{name}", getattr(module, name))
    for name, method in vars(import_module("inkveil").Anonymizer).items():
        if not name.startswith("_"):
            yield from _with_arguments(f"inkveil.Anonymizer.{name}", method)


def _with_arguments(name, thing):
    is_ours = inspect.isfunction(thing) or (inspect.isclass(thing) and not issubclass(thing, Exception))
    if not is_ours or getattr(thing, "_is_protocol", False):
        yield name
        return
    parameters = inspect.signature(thing).parameters.values()
    yield f"{name}({', '.join(each.name for each in parameters if each.kind is not each.KEYWORD_ONLY)})"
    yield from (f"{name}(*, {each.name})" for each in parameters if each.kind is each.KEYWORD_ONLY)


def flags(command=None, path="inkveil"):
    command = command or typer.main.get_command(app)
    yield from (f"{path} {flag}" for each in command.params for flag in each.opts if flag.startswith("-"))
    for name, below in getattr(command, "commands", {}).items():
        yield from flags(below, f"{path} {name}")


def routes():
    routers = (presidio.router, texts.router, files.router, about.router, page.router)
    for route in (*presidio.PLAIN_ROUTES, *(route for router in routers for route in router.routes)):
        if not route.path.startswith("/page/"):  # which only the page itself calls
            yield from (f"{method} {route.path}" for method in route.methods - {"HEAD"})


def surface():
    return sorted({*names(), *flags(), *routes()})


if __name__ == "__main__":
    RECORD.write_text("".join(f"{line}\n" for line in surface()))
