import gzip
import itertools
import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager, nullcontext, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import psutil
import pytest

pytestmark = pytest.mark.heavy


@pytest.fixture
def corpus(put, documents):
    put("in/a.jsonl.gz", gzip.compress(put("plain.jsonl", documents(450, 30_000)).read_bytes(), 1))


def test_a_local_worker_is_killed_in_mid_run(corpus, clean, files_in):
    others, steps = set(psutil.Process().children()), itertools.count()

    def advance(_done):
        if next(steps) == 10:
            min(set(psutil.Process().children()) - others, key=lambda child: child.pid).kill()

    assert clean(workers=2, progress=lambda _total: nullcontext(advance)).workers_lost == 1
    assert set(psutil.Process().children()) <= others
    clean(output="whole")
    assert files_in("out") == files_in("whole")


@contextmanager
def loopback_only():
    """An environment for Ray, whose report that usage reporting is off goes to a server of this test's."""
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as sink, tempfile.TemporaryDirectory() as home:
        threading.Thread(target=sink.serve_forever, daemon=True).start()
        inherited = {
            name: value for name, value in os.environ.items() if not name.upper().endswith(("_PROXY", "RAY_ADDRESS"))
        }
        inherited |= {"RAY_worker_register_timeout_seconds": "300", "RAY_worker_niceness": "0"}
        inherited["ORT_DISABLE_TELEMETRY"] = "1"  # or onnxruntime looks up its maker's host
        try:
            # A short folder, because the paths of Ray's sockets are limited to about 100 bytes.
            yield inherited | {
                "HOME": home,
                "RAY_TMPDIR": home,
                "RAY_USAGE_STATS_REPORT_URL": f"http://127.0.0.1:{sink.server_port}",
            }
        finally:
            sink.shutdown()


def run_to_its_end(command, environment):
    with subprocess.Popen([sys.executable, *command], env=environment, stdout=subprocess.PIPE) as process:
        try:
            output = process.communicate(timeout=500)[0]
        finally:
            if process.poll() is None:
                for each in (*psutil.Process(process.pid).children(recursive=True), process):
                    with suppress(psutil.NoSuchProcess):
                        each.kill()
    assert process.returncode == 0
    return output


def test_two_ray_nodes_lose_a_worker_and_then_a_node(corpus, clean, files_in):
    with loopback_only() as environment:
        # Without this file, a head node asks the clouds' metadata services, whether it reports usage or not.
        Path(environment["HOME"], "ray_bootstrap_config.yaml").write_text("{}")
        environment |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
        run_to_its_end([Path(__file__).with_name("two_ray_nodes.py")], environment)
    assert json.loads(Path("report.json").read_text()) == {"addresses": ["127.0.0.1"] * 2, "nodes_used": 2, "lost": 2}
    clean(output="whole", settings={"tier": "fast"})
    assert files_in("out") == files_in("whole")


def test_the_command_starts_ray_by_itself(put, clean, documents, files_in):
    put("in/a.jsonl", documents(3))
    with loopback_only() as environment:
        command = [
            "-m",
            "inkveil",
            "corpus",
            "in",
            "-o",
            "out",
            "--tier",
            "rules",
            "--executor",
            "ray",
            "--workers",
            "1",
        ]
        assert json.loads(run_to_its_end([*command, "--json"], environment))["rows"]["kept"] == 3
    clean(output="whole")
    assert files_in("out") == files_in("whole")
