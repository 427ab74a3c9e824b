"""Fits how far fusion trusts each sense."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from avkws.fusion.trust import CUE_COUNT, Trust
from avkws.training.visual.trials import Trial
from avkws.units import Floats

SHRINKAGE = 3.0
_START = np.array([*[0] * (CUE_COUNT - 1), 2, *[0] * CUE_COUNT, 0], float)
# The trials flatter sound, whose network has heard their speakers, and slight the lips, whose networks are the folds'.
# These settings, chosen on the dev recordings, are added to the last two weights: the recent SNR's and the constant's.
SOUND_CORRECTION, LIP_CORRECTION = (0.4, 0.2), (0.25, 0.85)


def fit_trust(trials: Sequence[Trial]) -> Trust:
    cues, heard, seen, is_right = map(np.array, zip(*trials, strict=True))

    def trust_of(values: Floats) -> Trust:
        return Trust(values[:CUE_COUNT], values[CUE_COUNT : 2 * CUE_COUNT], float(values[2 * CUE_COUNT]))

    def loss(values: Floats) -> float:
        # The last value takes up how much commoner keywords are here than around a robot, and is not kept.
        log_odds = trust_of(values).fuse(cues, heard, seen)[0] + values[-1]
        return (
            np.logaddexp(0, np.where(is_right, -log_odds, log_odds)).sum()
            + SHRINKAGE * np.square(values[:-1] - _START).sum()
        )

    trust = trust_of(minimize(loss, np.append(_START, 0)).x.astype(np.float32))
    trust.sound_weights[-2:] += SOUND_CORRECTION
    trust.lip_weights[-2:] += LIP_CORRECTION
    return trust
