"""Cuts the feed-forward units that a trained network can spare, since reading its weights is most of its cost."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import groupby, islice
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from avkws.audio.encoder import DELAY_FRAMES
from avkws.training.neural.fit import SCENE_FRAMES
from avkws.training.neural.network import Layer, Network
from avkws.training.neural.surroundings import Surroundings
from avkws.training.neural.tape import Take

UNITS = (1152, 768, 768, 640)  # of each layer's 1536; the first layers miss theirs most
SCENES, BATCHES = 8, 150


def pruned(network: Network, takes: Sequence[Take], surroundings: Surroundings) -> Network:
    torch.manual_seed(0)
    slim = deepcopy(network).to(surroundings.device)
    moments = _moments(slim, islice(_excerpts(takes, surroundings), BATCHES))
    for layer, moment, units in zip(cast(list[Layer], slim.layers), moments, UNITS, strict=True):
        prune(layer, moment, units)
    return slim.cpu()


def _excerpts(takes: Sequence[Take], surroundings: Surroundings) -> Iterator[Tensor]:
    """Batches of spectra from each source alike. A stretch of silence is cut into half of them."""
    rng, frames = np.random.default_rng(0), np.arange(DELAY_FRAMES + SCENE_FRAMES)
    sources = [[take.first_frame for take in group] for _, group in groupby(takes, lambda take: take.source)]

    def cues() -> np.ndarray:
        first, speed = rng.choice(sources[rng.integers(len(sources))]) + rng.integers(100), rng.uniform(0.9, 1.1)
        is_silent = np.abs(frames - rng.integers(2 * len(frames))) < rng.integers(15, 100)
        return np.column_stack([first + speed * frames, np.full(len(frames), speed), ~is_silent])

    while True:
        yield surroundings.hear(torch.from_numpy(np.stack([cues() for _ in range(SCENES)])).to(surroundings.device))


@torch.no_grad()
def prune(layer: Layer, moment: Tensor, units: int) -> None:
    """Drops, one by one, the unit that the others can best stand in for (optimal brain surgeon, Hassibi 1993).

    `moment` is the sum of the outer products of the units' values, which have a constant 1 at their end.
    """
    weights = torch.column_stack([layer.contract.weight, layer.contract.bias]).double()
    inverse = torch.linalg.inv(moment + torch.diag(1e-6 * moment.diag().mean().expand(len(moment))))
    is_kept = torch.ones(len(moment) - 1, dtype=torch.bool, device=moment.device)
    for _ in range(len(is_kept) - units):
        costs = (weights.square().sum(0) / inverse.diag())[:-1]
        unit = int(costs.where(is_kept, torch.inf).argmin())
        shares = inverse[unit] / inverse[unit, unit]
        weights.addr_(weights[:, unit].clone(), shares, alpha=-1)
        inverse.addr_(inverse[unit].clone(), shares, alpha=-1)
        is_kept[unit] = False
    layer.expand = _linear(layer.expand.weight[is_kept], layer.expand.bias[is_kept])
    layer.contract = _linear(weights[:, :-1][:, is_kept], weights[:, -1])


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], len(weight), device=weight.device)
    linear.load_state_dict({"weight": weight, "bias": bias})
    return linear


@torch.no_grad()
def _moments(network: Network, sounds: Iterator[Tensor]) -> list[Tensor]:
    sums: dict[nn.Module, Tensor] = {}

    def add(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        values = functional.pad(inputs[0].flatten(0, 1), (0, 1), value=1)
        sums[module] = (values.T @ values).double() + sums.get(module, 0)

    hooks = [layer.contract.register_forward_pre_hook(add) for layer in cast(list[Layer], network.layers)]
    for mels in tqdm(sounds, "Pruning", BATCHES, mininterval=10):
        network.encode(mels, *network.empty_memory(len(mels)))
    for hook in hooks:
        hook.remove()
    return list(sums.values())
