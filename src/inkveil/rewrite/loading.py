"""Load a transformers model from a folder or by its name."""

import os
from pathlib import Path
from typing import Any

from inkveil.errors import InputError, ModelError
from inkveil.extras import require


def load_model(source: str | os.PathLike[str], auto_class: str, *, device: str | None = None) -> tuple[Any, Any]:
    """The model and its tokenizer. With no `device`, a GPU is used if there is one. No code of the model's runs."""
    torch, transformers = require("torch", extra="rewrite"), require("transformers", extra="rewrite")
    name = os.fspath(source)
    if not Path(name).is_dir() and (Path(name).exists() or name.startswith((".", "/", "~")) or name.count("/") > 1):
        raise InputError(f"{name}: is not a model folder")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model = getattr(transformers, auto_class).from_pretrained(name, trust_remote_code=False)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except Exception as error:  # The hub, the weights' reader and each architecture raise their own kinds.
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"{name}: cannot be loaded with {auto_class} ({cause})") from None
    if device in (None, "gpu"):
        found = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else None
        if device and not found:
            raise InputError("device 'gpu': PyTorch finds none")
        device = str(found or "cpu")
    if device == "cpu" and not (model.dtype == torch.bfloat16 and has_fast_bfloat16("cpu")):
        model.float()
    try:
        return model.to(device).eval(), tokenizer
    except (RuntimeError, AssertionError):
        raise InputError(f"device {device!r}: PyTorch cannot put the model there") from None


def identity_of(source: str | os.PathLike[str], model: Any) -> str:
    """Changes when a folder's files or a named model's revision do."""
    if not (folder := Path(source)).is_dir():
        return f"{os.fspath(source)} {getattr(model.config, '_commit_hash', '')}"
    files = sorted(file for file in folder.iterdir() if file.is_file())
    return repr([(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files])


def has_fast_bfloat16(device_type: str) -> bool:
    torch = require("torch", extra="rewrite")
    if device_type == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return device_type == "cpu" and bool(getattr(torch.cpu, "_is_avx512_bf16_supported", bool)())
