"""Start a tagger from a Hugging Face encoder that uses XLM-R's vocabulary."""

import json
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import snapshot_download
from numpy.typing import NDArray
from safetensors.torch import load_file

from inkveil.errors import InputError
from inkveil.train.networks import Architecture, Network

_FILES = ("config.json", "model.safetensors", "sentencepiece.bpe.model")
_LAYER_PARTS = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


class Encoder:
    def __init__(self, name: str) -> None:
        try:
            folder = Path(name if Path(name).is_dir() else snapshot_download(name, allow_patterns=list(_FILES)))
        except Exception as error:
            raise InputError(f"{name}: not a model folder, and the hub gave {type(error).__name__}") from error
        if missing := [file for file in _FILES if not (folder / file).is_file()]:
            raise InputError(f"{name}: has no {missing[0]}; the base must be an encoder with XLM-R's vocabulary")
        self._config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        weights = load_file(folder / "model.safetensors")
        self._weights = {key.removeprefix("roberta.").removeprefix("bert."): w for key, w in weights.items()}
        self.tokenizer = (folder / "sentencepiece.bpe.model").read_bytes()

    @property
    def embeddings(self) -> NDArray[np.float32]:
        return self._weights["embeddings.word_embeddings.weight"].float().numpy()

    def network(self, classes: int) -> Network:
        config, weights = self._config, self._weights
        architecture = Architecture(
            "transformer",
            embedding_width=config["hidden_size"],
            width=config["hidden_size"],
            layers=config["num_hidden_layers"],
            classes=classes,
            heads=config["num_attention_heads"],
            inner_width=config["intermediate_size"],
            epsilon=config["layer_norm_eps"],
        )
        first = config["pad_token_id"] + 1 if "roberta" in config["model_type"] else 0
        positions = weights["embeddings.position_embeddings.weight"][first : first + architecture.positions]
        state = {"positions": positions + weights["embeddings.token_type_embeddings.weight"][0]}
        for kind in ("weight", "bias"):
            state[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
            for n in range(architecture.layers):
                prefix = f"encoder.layer.{n}"
                projections = [weights[f"{prefix}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
                state[f"layers.{n}.qkv.{kind}"] = torch.cat(projections)
                for ours, theirs in _LAYER_PARTS.items():
                    state[f"layers.{n}.{ours}.{kind}"] = weights[f"{prefix}.{theirs}.{kind}"]
        network = architecture.build()
        network.load_state_dict(network.state_dict() | state)
        return network
