"""Short-time spectra, as both kinds of model and the endpoint detector frame them."""

import numpy as np
from scipy import fft

from avkws.units import Floats

WINDOW, HOP, FFT_SIZE = 400, 160, 512

_HAMMING = np.hamming(WINDOW).astype(np.float32)


def power_spectra(samples: Floats, taper: Floats = _HAMMING, size: int = FFT_SIZE) -> Floats:
    """Shape (frames, size / 2 + 1), for every whole window."""
    windows = samples[np.arange(0, len(samples) - WINDOW + 1, HOP)[:, None] + np.arange(WINDOW)]
    spectra = fft.rfft((windows - windows.sum(axis=1, keepdims=True) / WINDOW) * taper, size)
    return spectra.real**2 + spectra.imag**2
