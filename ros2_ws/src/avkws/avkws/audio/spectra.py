"""Short-time spectra, as both kinds of model and the endpoint detector frame them."""

import numpy as np

from avkws.units import Floats

WINDOW, HOP, FFT_SIZE = 400, 160, 512

_HAMMING = np.hamming(WINDOW).astype(np.float32)
_AVERAGING = np.full((WINDOW, 1), 1 / WINDOW, np.float32)


def power_spectra(samples: Floats, taper: Floats = _HAMMING, size: int = FFT_SIZE) -> Floats:
    """Shape (frames, size / 2 + 1), for every whole window."""
    samples = np.ascontiguousarray(samples, np.float32)
    shape, strides = (max(0, (len(samples) - WINDOW) // HOP + 1), WINDOW), (HOP * samples.itemsize, samples.itemsize)
    windows = np.ndarray(shape, np.float32, samples, strides=strides)  # sliding_window_view takes longer than the FFT
    spectra = np.fft.rfft((windows - windows @ _AVERAGING) * taper, size)
    return np.square(np.abs(spectra), dtype=np.float32)
