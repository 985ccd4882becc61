"""Keep what a network knew, by letting it answer wherever the user's labels are silent."""

from collections.abc import Iterable

import torch

from inkveil.train.batches import Batch
from inkveil.train.loop import logits_of
from inkveil.train.networks import Network

_FLOOR = 1e-6  # gives a marked span its label where the teacher rules that label out
# What the teacher finds and nobody marked was often overlooked, and unlearning it would leak names elsewhere.
_DOUBT = 0.8


@torch.no_grad()
def taught(batches: Iterable[Batch], teacher: Network, classes: int) -> list[Batch]:
    """Give each batch the teacher's probabilities as targets, less those of the classes that the labels forbid."""
    batches = list(batches)
    for batch in batches:
        known = logits_of(teacher, batch).softmax(-1).cpu()
        known = torch.nn.functional.pad(known, (0, classes - known.shape[-1]))
        allowed = (batch.allowed[..., None] >> torch.arange(classes)) & 1
        targets = (known + _FLOOR) * allowed
        unmarked = (known * (1 - allowed)).sum(-1) * allowed[..., 0]
        targets[..., 0] += unmarked
        batch.weights = batch.weights * (1 - _DOUBT * unmarked)
        batch.targets = targets / targets.sum(-1, keepdim=True)
    return batches
