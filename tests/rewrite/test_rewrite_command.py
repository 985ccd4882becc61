import subprocess
import sys
from pathlib import Path

import pytest

TEXT = "Write to ada@example.org today.\r\n\r\nGrüße\r\n"


def last(body):
    return body["messages"][-1]["content"]


def test_a_file_keeps_its_encoding_and_layout(run, serve):
    server = serve(lambda body: last(body).replace("ada@", "eve@"))
    Path("in.txt").write_bytes(TEXT.encode("utf-16"))
    result = run("rewrite", "in.txt", "-o", "out.txt", "--endpoint", server.url, "--llm", "small")
    assert (result.exit_code, "warning" in result.stderr) == (0, False)
    assert Path("out.txt").read_bytes() == TEXT.replace("ada@", "eve@").encode("utf-16")


def test_a_survivor_is_masked_with_a_warning(run, serve):
    result = run("rewrite", "--endpoint", serve(last).url, "--llm", "small", "--operator", "numbered", stdin=TEXT)
    assert result.stdout_bytes.decode() == TEXT.replace("ada@example.org", "[EMAIL_1]")
    assert "1 detected value survived" in result.stderr and "ada@" not in result.stderr


def test_blocking_writes_nothing(run, serve):
    Path("in").mkdir()
    Path("in/a.txt").write_text("Nothing here.")
    Path("in/b.txt").write_bytes(TEXT.encode())
    result = run("rewrite", "in", "-o", "out", "--endpoint", serve(last).url, "--llm", "small", "--on-failure", "block")
    assert (result.exit_code, Path("out").exists()) == (3, False)
    assert "b.txt: the rewrite failed its check" in result.stderr


def test_in_place_also_keeps_what_only_the_model_changed(run, serve):
    Path("in.txt").write_text("Ask Zelda about it.")
    Path("prompt.txt").write_text("Swap names.\n")
    server = serve(lambda body: last(body).replace("Zelda", "Eve"))
    run("rewrite", "in.txt", "--in-place", "--endpoint", server.url, "--llm", "small", "--prompt", "prompt.txt")
    assert Path("in.txt").read_text() == "Ask Eve about it."
    assert server.requests[0]["messages"][0]["content"] == "Swap names."


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "name one rewriter"),
        ("--seq2seq ./a --llm ./b", "name one rewriter"),
        ("--endpoint http://llm.invalid/v1", "needs --llm"),
        ("--endpoint http://llm.invalid/v1 --llm small", "--allow-remote"),
        ("--endpoint http://llm.invalid/v1 --llm small --prompt gone.txt", "gone.txt: cannot be read"),
        ("--llm ./b --allow-remote", "need --endpoint"),
        ("--seq2seq ./a --prompt p.txt", "--prompt needs --llm"),
    ],
)
def test_bad_usage(run, monkeypatch, arguments, message):
    monkeypatch.setattr("socket.getaddrinfo", lambda *arguments, **options: pytest.fail("the network was used"))
    result = run("rewrite", *arguments.split(), stdin=TEXT)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_structured_file_is_not_sent_unless_asked(run, serve):
    server = serve(last)
    Path("in.json").write_text('{"to": "a@example.org"}')
    command = ["rewrite", "in.json", "--endpoint", server.url, "--llm", "small"]
    assert (run(*command).exit_code, server.requests) == (2, [])
    assert run(*command, "--as-text").stdout == '{"to": "[EMAIL]"}'


def test_an_endpoint_needs_no_torch(serve):
    program = "import sys; sys.modules.update(torch=None, transformers=None); from inkveil.cli import main; main()"
    arguments = ["rewrite", "--tier", "rules", "--endpoint", serve(last).url, "--llm", "small"]
    done = subprocess.run([sys.executable, "-c", program, *arguments], input=b"To a@example.org", capture_output=True)
    assert done.stdout == b"To [EMAIL]", done.stderr
