"""Fits the lip network."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from avkws.training.visual.faces import Face
from avkws.training.visual.network import Network
from avkws.training.visual.views import Views
from avkws.training.visual.visemes import to_likelihoods
from avkws.vision.lip_network import LipNetwork
from avkws.words.phones import STATE_COUNT, UNIT_STATES, UNITS

BATCH, RATE, WARM_UP_STEPS = 12, 3e-3, 50
SILENCE_WEIGHT, SMOOTHING = 0.4, 0.05
UNTAUGHT = -1
MIN_PAIRS = 15


def without_words(face: Face, words: Collection[str]) -> Face:
    states = face.states.copy()
    for word, (first, end) in zip(face.recording.words, face.edges, strict=True):
        if word in words:
            states[max(0, first) : end] = UNTAUGHT
    return replace(face, states=states)


def fit_network(faces: Sequence[Face], steps: int, device: str) -> Network:
    torch.manual_seed(0)
    network = Network().to(device).to(memory_format=torch.channels_last)
    views = Views(faces, network.middle)
    optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / WARM_UP_STEPS, 1 - n / steps))
    for _ in trange(steps, desc="Learning lips", mininterval=10):
        crops, lips, states = views.draw(BATCH)
        hidden = network.encode(crops, lips, *network.empty_memory(BATCH))[0]
        optimiser.zero_grad()
        _loss(network.states(hidden).reshape(-1, STATE_COUNT).log_softmax(1), states.flatten()).backward()
        optimiser.step()
        schedule.step()
    return network.cpu().to(memory_format=torch.contiguous_format).eval()


def _loss(log_chances: Tensor, states: Tensor) -> Tensor:
    weights, states = torch.where(states == 0, SILENCE_WEIGHT, states != UNTAUGHT), states.clamp(min=0)
    phones = log_chances.unflatten(1, (-1, UNIT_STATES)).logsumexp(2)
    losses = functional.nll_loss(log_chances, states, reduction="none") - 2 * SMOOTHING * log_chances.mean(1)
    return (weights * (losses + functional.nll_loss(phones, states // UNIT_STATES, reduction="none"))).mean()


def finished(network: Network, faces: Sequence[Face], landmarks: str) -> LipNetwork:
    """`faces` are those that it learnt from."""
    states = np.concatenate([face.states for face in faces])
    counts = np.bincount(states[states != UNTAUGHT], minlength=STATE_COUNT).astype(float)
    counts[0] *= SILENCE_WEIGHT
    pairs, units = np.zeros((len(UNITS), len(UNITS)), int), np.maximum(states, 0) // UNIT_STATES
    np.add.at(pairs, (units[:-1], units[1:]), 1)
    last = cast(nn.Linear, network.states[-1])
    weights, biases = last.weight.detach().numpy().T.copy(), last.bias.detach().numpy()
    return LipNetwork(
        network.exported(), weights, biases, to_likelihoods(counts / counts.sum()), pairs >= MIN_PAIRS, landmarks
    )
