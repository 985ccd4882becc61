"""A real chat model, in this process and behind a server. It is too small to rewrite well, which tries the check."""

import pytest
import torch

from inkveil.errors import BlockedError
from inkveil.rewrite import Endpoint, LocalLLM, Rewriter

pytestmark = pytest.mark.heavy

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEXT = "Ada Roth moved to Bristol to work for a bank."


@pytest.fixture(scope="module")
def llm():
    return LocalLLM(NAME)


@pytest.fixture
def server(llm, serve):
    model, tokenizer = llm._model, llm._tokenizer

    def answer(body):
        prompt = tokenizer.apply_chat_template(
            body["messages"], add_generation_prompt=True, return_tensors="pt", return_dict=True
        )
        with torch.inference_mode():
            tokens = model.generate(**prompt, max_new_tokens=body["max_tokens"])[0, prompt["input_ids"].shape[1] :]
        ending = "stop" if tokens[-1] == tokenizer.eos_token_id else "length"
        return {"message": {"content": tokenizer.decode(tokens, skip_special_tokens=True)}, "finish_reason": ending}

    return serve(answer)


def assert_rewritten(model, anonymizer):
    result = Rewriter(model, anonymizer).rewrite(f"  {TEXT}\n")
    assert result.faults == {}
    assert result.text.startswith("  ") and result.text.endswith("a bank.\n")
    assert "Ada" not in result.text and "Roth" not in result.text


def test_in_this_process(llm, anonymizer):
    assert_rewritten(llm, anonymizer)


def test_behind_a_server(server, anonymizer):
    assert_rewritten(Endpoint(server.url, NAME), anonymizer)
    assert [request["messages"][-1]["content"] for request in server.requests] == [TEXT]


def test_a_reply_that_the_server_cuts_off_blocks(server, anonymizer):
    endpoint = Endpoint(server.url, NAME, prompt="Repeat the text.", max_tokens=2)
    with pytest.raises(BlockedError, match=r"1 reply was (cut off|refused)"):
        Rewriter(endpoint, anonymizer, on_failure="block").rewrite(TEXT)
