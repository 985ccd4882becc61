"""Schemathesis sends valid and invalid requests, made from the OpenAPI description."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.heavy

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_no_server_error_and_every_reply_is_as_described(server, tmp_path):
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/v1/openapi.json", "--checks", CHECKS]
    command += ["--seed", "1", "--max-examples", "15", "--phases", "examples,coverage,fuzzing"]
    command += ["--suppress-health-check", "all", "--request-timeout", "120", "--no-color"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    print(done.stdout)
    assert done.returncode == 0, done.stderr


def test_the_description_holds_our_own_routes_alone(server):
    paths = server.http.get("/v1/openapi.json").json()["paths"]
    verbs = [f"{verb}{form}" for verb in ("detect", "mask", "restore") for form in ("", "/batch", "/file")]
    others = ["conversations", "conversations/{conversation}", "options", "health", "metrics"]
    assert set(paths) == {f"/v1/{path}" for path in verbs + others}
