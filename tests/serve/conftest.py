import runpy
from pathlib import Path

import pytest

Server = runpy.run_path(str(Path(__file__).with_name("running.py")))["Server"]


@pytest.fixture(scope="session")
def start_server():
    """`start_server(*flags, token=None)`. The tier is `fast` and there is one worker, unless the flags differ."""
    started = []

    def start(*flags, **settings):
        started.append(Server(*flags, **settings))
        return started[-1]

    yield start
    for server in started:
        server.stop()


@pytest.fixture(scope="session")
def server(start_server):
    return start_server()
