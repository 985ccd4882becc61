"""Rewriters: models that write a text anew with other names, and the check that follows them."""

from inkveil.rewrite.endpoint import Endpoint
from inkveil.rewrite.local_llm import LocalLLM
from inkveil.rewrite.rewriter import Rewriter, Rewritten
from inkveil.rewrite.seq2seq import Seq2Seq

__all__ = ["Endpoint", "LocalLLM", "Rewriter", "Rewritten", "Seq2Seq"]
