"""Keep what a network knew, by letting it answer wherever the user's labels are silent."""

from collections.abc import Iterable, Sequence

import torch

from inkveil.train.batches import Batch
from inkveil.train.loop import logits_of, mean_loss
from inkveil.train.networks import Network

_FLOOR = 1e-6  # gives a marked span its label where the teacher rules that label out
# What the teacher finds and nobody marked was often overlooked, and unlearning it would leak names elsewhere.
_DOUBT = 0.8
# So much of the teacher's belief in an unmarked word stays. It is too little to mask the word, but a network that is
# taught to have no doubts at all misses the unclear names of other domains.
_SUSPICION = 0.1
# The last part of the way from the teacher's weights gains little on the user's text and costs most on other text.
_STRIDES = (0.7, 0.85, 1.0)


@torch.no_grad()
def taught(batches: Iterable[Batch], teacher: Network, classes: int) -> list[Batch]:
    """Give each batch the teacher's probabilities as targets, less those of the classes that the labels forbid."""
    batches = list(batches)
    for batch in batches:
        known = logits_of(teacher, batch).softmax(-1).cpu()
        known = torch.nn.functional.pad(known, (0, classes - known.shape[-1]))
        allowed = (batch.allowed[..., None] >> torch.arange(classes)) & 1
        targets = (known + _FLOOR) * allowed
        forbidden = known * (1 - allowed) * allowed[..., :1]
        unmarked = forbidden.sum(-1)
        kept = (_SUSPICION / unmarked).clamp(max=1)
        targets += forbidden * kept[..., None]
        targets[..., 0] += unmarked * (1 - kept)
        batch.weights = batch.weights * (1 - _DOUBT * unmarked)
        batch.targets = targets / targets.sum(-1, keepdim=True)
    return batches


@torch.no_grad()
def draw_back(network: Network, teacher: Network, validation: Sequence[Batch]) -> None:
    """Move the trained weights back towards the teacher's, as far as validates best. Those of new classes stay."""
    trained = [parameter.clone() for parameter in network.parameters()]

    def loss_at(stride: float) -> float:
        for parameter, known, learnt in zip(network.parameters(), teacher.parameters(), trained, strict=True):
            parameter[: len(known)] = torch.lerp(known.to(learnt.device), learnt[: len(known)], stride)
        return mean_loss(network.eval(), validation)

    loss_at(min(_STRIDES, key=loss_at))
