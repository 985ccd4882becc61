"""Even out the activations that int8 would round badly.

A few channels of a feed-forward block are up to a hundred times larger than the rest, and one scale for the whole
window would leave the rest a handful of steps. Dividing each channel by a factor, and multiplying its weights by the
same, shares the range between the two. This is SmoothQuant, by Xiao and others (2023).
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from inkveil.train.batches import Batch
from inkveil.train.loop import logits_of
from inkveil.train.networks import Network

Factors = dict[str, NDArray[np.float32]]
_STRENGTH = 0.6


@torch.no_grad()
def smoothing_factors(network: Network, batches: Sequence[Batch]) -> Factors:
    """For each layer that needs it, what to divide its input channels by."""
    layers = {module: name for name, module in network.named_modules() if name.endswith((".up", ".down"))}
    peaks: dict[str, Tensor] = {}

    def observe(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peak = inputs[0].abs().amax(dim=(0, 1)).float().cpu()
        peaks[layers[layer]] = torch.maximum(peak, peaks.get(layers[layer], peak))

    hooks = [layer.register_forward_pre_hook(observe) for layer in layers]
    for batch in batches if layers else ():
        logits_of(network, batch)
    for hook in hooks:
        hook.remove()
    # Quiet channels are not raised: text unlike the sample could make them loud.
    return {name: ((peak / peak.median()).clamp(min=1) ** _STRENGTH).numpy() for name, peak in peaks.items()}
