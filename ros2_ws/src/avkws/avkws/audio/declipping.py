"""Restores the peaks of clipped sound, as a linear predictor of the rest would have them (Janssen's method)."""

import numpy as np
from scipy.linalg import solve_toeplitz, solveh_banded

from avkws.audio.blocks import MAX_SAMPLE
from avkws.units import Floats

CLIPPED, UNLIMITED = 0.95, 1.3  # resampling leaves a ripple on a flat top; what goes far past it was never clipped
MIN_CLIPPED = 4
ORDER, ROUNDS, PAST_SAMPLES = 32, 4, 320


class Declipper:
    def __init__(self) -> None:
        self._past: Floats = np.zeros(0, np.float32)

    def push(self, block: Floats) -> Floats:
        sizes = np.abs(block)
        if CLIPPED < sizes.max() < UNLIMITED and len(block) > 2 * ORDER:
            clipped = np.flatnonzero(sizes > CLIPPED)
            if MIN_CLIPPED <= len(clipped) < len(block) - ORDER:
                whole = np.concatenate([self._past, block], dtype=float)
                block = _restored(whole, len(self._past) + clipped)[-len(block) :].astype(np.float32)
        self._past = block[-PAST_SAMPLES:]
        return block


def _restored(samples: Floats, clipped: np.ndarray) -> Floats:
    limits, known, taper = samples[clipped], samples.copy(), np.hanning(len(samples) + 2)[1:-1]
    known[clipped] = 0
    # From each clipped sample to the next ones. Those more than ORDER apart do not affect each other.
    later = np.append(clipped, np.full(ORDER, 2 * len(samples)))[
        np.arange(ORDER + 1)[:, None] + np.arange(len(clipped))
    ]
    distances = np.minimum(later - clipped, ORDER + 1)[: len(clipped)]
    for _ in range(ROUNDS):
        tapered = samples * taper
        correlations = np.correlate(np.append(tapered, np.zeros(ORDER)), tapered)
        correlations[0] *= 1 + 1e-5  # keeps a pure tone's equations solvable
        predictor = np.append(1, -solve_toeplitz(correlations[:-1], correlations[1:]))
        weights = np.correlate(predictor, predictor, "full")
        bands = np.append(weights[ORDER:], 0)[distances]
        guesses = solveh_banded(bands, -np.convolve(known, weights, "same")[clipped], lower=True)
        samples[clipped] = np.sign(limits) * np.clip(guesses * np.sign(limits), np.abs(limits), MAX_SAMPLE)
    return samples
