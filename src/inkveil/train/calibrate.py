"""Temperature scaling, so that one threshold means about the same for every network."""

from collections.abc import Sequence

import torch

from inkveil.train.batches import Batch
from inkveil.train.loop import logits_of, summed_loss
from inkveil.train.networks import Network


@torch.no_grad()
def calibrate(network: Network, validation: Sequence[Batch]) -> float:
    """Fold the temperature with the least validation loss into the network's head, and return it."""
    logits = [logits_of(network, batch) for batch in validation]

    def loss_at(temperature: float) -> float:
        return sum(summed_loss(x / temperature, b).item() for x, b in zip(logits, validation, strict=True))

    temperature = min((step / 20 for step in range(14, 41)), key=loss_at)
    for parameter in network.head.parameters():
        parameter.div_(temperature)
    return temperature
