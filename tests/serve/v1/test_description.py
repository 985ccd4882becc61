"""Schemathesis sends valid and invalid requests, made from the OpenAPI description."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.heavy

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Random names would be refused at the door. Every other request gets real ones, and so reaches the workers.
HOOKS = """
import itertools, os, schemathesis

REAL = {"conversation": os.environ["CONVERSATION"], "policy": "strict", "tier": "fast", "encoding": "utf-8"}
turns = itertools.cycle([True, False])

@schemathesis.hook
def before_call(context, case, kwargs):
    if isinstance(case.body, dict) and next(turns):
        case.body = case.body | {key: real for key, real in REAL.items() if isinstance(case.body.get(key), str)}
"""


def test_no_server_error_and_every_reply_is_as_described(server, tmp_path):
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/v1/openapi.json", "--checks", CHECKS]
    command += ["--seed", "1", "--max-examples", "15", "--phases", "examples,coverage,fuzzing"]
    command += ["--suppress-health-check", "all", "--request-timeout", "120", "--no-color"]
    (tmp_path / "hooks.py").write_text(HOOKS)
    handle = server.http.post("/v1/conversations").json()["conversation"]
    variables = os.environ | {"SCHEMATHESIS_HOOKS": "hooks", "PYTHONPATH": str(tmp_path), "CONVERSATION": handle}
    done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True, check=False)
    print(done.stdout)
    assert done.returncode == 0, done.stderr
    assert server.metric('inkveil_requests_total{route="/v1/restore/file",status="200"}') > 0


def test_the_description_holds_our_own_routes_alone(server):
    paths = server.http.get("/v1/openapi.json").json()["paths"]
    verbs = [f"{verb}{form}" for verb in ("detect", "mask", "restore") for form in ("", "/batch", "/file")]
    others = ["conversations", "conversations/{conversation}", "options", "health", "metrics"]
    assert set(paths) == {f"/v1/{path}" for path in verbs + others}
