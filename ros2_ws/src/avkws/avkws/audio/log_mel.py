"""Log-mel spectra as Whisper takes them, but with a fixed floor, since a stream's loudest moment is not known."""

import numpy as np

from avkws.audio.spectra import WINDOW, power_spectra
from avkws.units import SAMPLE_RATE_HZ, Floats

BANDS = 80
BIN_HZ = np.fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE_HZ)
POWER_FLOOR = 1e-9  # a little above the rounding noise of 16-bit sound

_TAPER = np.hanning(WINDOW + 1)[:-1].astype(np.float32)


def mel_filters(warp: float = 1.0) -> Floats:
    """Shape (bins, BANDS), on Slaney's scale: even up to 1 kHz, which is 15 mels. `warp` imitates another voice."""
    log_step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(BIN_HZ[-1] / 1000) / log_step, BANDS + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(log_step * (mels - 15)))
    edges = np.interp(edges, [0, 5000, BIN_HZ[-1]], [0, 5000 * warp, BIN_HZ[-1]])
    triangles = [np.interp(BIN_HZ, edges[band : band + 3], [0, 1, 0]) for band in range(BANDS)]
    return (np.column_stack(triangles) * 2 / (edges[2:] - edges[:-2])).astype(np.float32)


_FILTERS = mel_filters()


def log_mel(samples: Floats, filters: Floats = _FILTERS) -> Floats:
    """Shape (frames, BANDS), for every whole window."""
    return np.log10(power_spectra(samples, _TAPER, WINDOW) @ filters + POWER_FLOOR) / 4 + 1
