"""LiteLLM's own proxy, with examples/litellm.yaml, between a client and a stand-in for the model's provider."""

import json
import os
import runpy
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import psutil
import pytest

pytestmark = pytest.mark.peer

ROOT = Path(__file__).parents[3]
KEY = "sk-a-key-for-the-tests-0123456789abcdef"
PROMPT = "🙂 Dear Ms Ada Okafor, we wrote to ada@example.org. Your password: hunter2x9"
# LiteLLM would fetch each of these from the internet.
BUNDLED = ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS", "POLICY_TEMPLATES")


class Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "Noted."}}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"id": "1", "object": "chat.completion", "choices": [choice]}).encode())


@pytest.fixture(scope="module")
def provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.received = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def inkveil():
    start = runpy.run_path(str(ROOT / "tests/serve/running.py"))["Server"]
    server = start("--queue", 0, "--max-body", 0.01, "--timeout", 8)
    yield server
    server.stop()


@pytest.fixture(scope="module")
def gateway(provider, inkveil, tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    variables = {f"LITELLM_LOCAL_{name}": "True" for name in BUNDLED} | {
        "INKVEIL_URL": inkveil.url,
        "UPSTREAM_URL": f"http://127.0.0.1:{provider.server_port}/v1",
        "UPSTREAM_KEY": "unused",
        "LITELLM_MASTER_KEY": KEY,
        "PATH": os.environ["PATH"],
    }
    command = [Path(sys.executable).with_name("litellm"), "--config", ROOT / "examples/litellm.yaml"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--telemetry", "False"]
    headers = {"Authorization": f"Bearer {KEY}"}
    with (
        subprocess.Popen(command, env=variables, cwd=tmp_path_factory.mktemp("litellm")) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=180, trust_env=False) as client,
    ):
        try:
            while not is_listening(port):
                assert process.poll() is None
                time.sleep(0.5)
            yield client
        finally:
            process.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def chat(gateway, provider):
    """Gives the gateway's reply, and the prompts that reached the provider."""

    def send(prompt):
        provider.received.clear()
        body = {"model": "chat", "messages": [{"role": "user", "content": prompt}]}
        response = gateway.post("/v1/chat/completions", json=body)
        return response, [request["messages"][0]["content"] for request in provider.received]

    return send


def assert_blocked(outcome, status):
    response, received = outcome
    assert response.is_error and received == []
    assert f"HTTP {status} from Presidio analyzer" in response.text


def test_the_provider_gets_the_masked_prompt(chat):
    response, received = chat(PROMPT)
    assert response.json()["choices"][0]["message"]["content"] == "Noted."
    assert received == ["🙂 Dear Ms <PERSON>, we wrote to <EMAIL_ADDRESS>. Your password: <SECRET>"]


def test_nothing_passes_after_413(chat):
    assert_blocked(chat(PROMPT * 200), 413)


def test_nothing_passes_after_429(chat, inkveil):
    with inkveil.unfinished_request() as finish:
        assert_blocked(chat(PROMPT), 429)
        finish()


def test_nothing_passes_after_500(chat, inkveil):
    (worker,) = psutil.Process(inkveil.process.pid).children()
    worker.suspend()
    assert_blocked(chat(PROMPT), 500)
