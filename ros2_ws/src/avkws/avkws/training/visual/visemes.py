"""Phones that look alike share their evidence, so that one that was seen seldom, or never, still has a model."""

import numpy as np

from avkws.units import Floats
from avkws.words.phones import STATE_COUNT, UNIT_STATES
from avkws.words.visemes import VISEME_OF_STATE

SHARED = 0.4  # of a well-known state's likelihood comes from its viseme
WELL_KNOWN = 0.0003  # the share of the frames at which a state's own evidence counts half as much as it can


def to_likelihoods(priors: Floats) -> Floats:
    """The matrix that turns the states' probabilities into their likelihoods."""
    groups = VISEME_OF_STATE * UNIT_STATES + np.arange(STATE_COUNT) % UNIT_STATES
    alike = groups[:, None] == groups
    own_shares = (1 - SHARED) * priors / (priors + WELL_KNOWN)
    own = np.diag(own_shares / (priors + WELL_KNOWN))
    return (own + alike * (1 - own_shares) / (priors @ alike + WELL_KNOWN)).astype(np.float32)
