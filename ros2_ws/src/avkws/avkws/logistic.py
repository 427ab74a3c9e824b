"""From log-odds to a probability. SciPy's would take a fifth of a second to import."""

import numpy as np
from numpy.typing import ArrayLike

from avkws.units import Floats


def logistic(log_odds: ArrayLike) -> Floats:
    return np.exp(-np.logaddexp(0, np.negative(log_odds)))
