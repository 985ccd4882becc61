import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from typer.testing import CliRunner

from inkveil import Anonymizer, Policy
from inkveil.cli import app
from inkveil.rewrite.model import Reply

PEOPLE = ("Ada Roth", "Will Okafor", "José van Berg", "Ina")


@pytest.fixture(scope="session")
def anonymizer():
    """Finds PEOPLE and whatever the rules find, with no model."""
    return Anonymizer(Policy(deny={"PERSON": PEOPLE}), "rules")


class Scripted:
    """A model whose reply to a piece is `answer(piece)`."""

    identity, longest, packs = "scripted", 80, False

    def __init__(self, answer):
        self.answer, self.asked = answer, []

    def complete(self, pieces, labels):
        self.asked += pieces
        return [reply if isinstance(reply, Reply) else Reply(reply) for reply in map(self.answer, pieces)]


@pytest.fixture(scope="session")
def scripted():
    return Scripted


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "headers": dict(self.headers), **body})
        answer = self.server.answer(body)
        if callable(answer):
            answer(self)
            return
        if isinstance(answer, str):
            answer = {"message": {"content": answer}, "finish_reason": "stop"}
        status, headers, data = answer if isinstance(answer, tuple) else (200, {}, json.dumps({"choices": [answer]}))
        self.send_response(status)
        for name, value in {"Content-Length": len(data.encode()), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve(monkeypatch):
    """Start a chat server on loopback. `answer(body)` gives a text, a choice, (status, headers, data) or a writer."""
    monkeypatch.delenv("INKVEIL_LLM_API_KEY", raising=False)
    servers = []

    def start(answer):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.answer, server.requests, server.url = answer, [], f"http://127.0.0.1:{server.server_port}/v1"
        server.handle_error = lambda *arguments: None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, stdin=b""):
        return CliRunner().invoke(app, [*map(str, arguments), "--tier", "rules", "--threads", "1"], input=stdin)

    return invoke


@pytest.fixture(scope="session")
def tiny_bart(tmp_path_factory):
    """An untrained BART of 100,000 weights, with the decoding settings of the real one."""
    import tokenizers
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("tiny-bart")
    learner = tokenizers.ByteLevelBPETokenizer()
    words = "Yesterday paid the bill. We thanked for the gift. The train was late again."
    learner.train_from_iterator([words] * 2, special_tokens=["<s>", "<pad>", "</s>"], show_progress=False)
    backend = tokenizers.Tokenizer.from_str(learner.to_str())
    backend.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, bos_token="<s>", pad_token="<pad>", eos_token="</s>"
    )
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 96}
    config = transformers.BartConfig(
        vocab_size=len(tokenizer),
        d_model=48,
        max_position_embeddings=128,
        dropout=0.0,
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )
    torch.manual_seed(1)
    model = transformers.BartForConditionalGeneration(config)
    model.generation_config.update(no_repeat_ngram_size=3, num_beams=4, forced_eos_token_id=2)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
