"""Two ways to tell whether a block of 16 kHz sound holds speech."""

from collections import deque
from collections.abc import Callable
from typing import Protocol

import numpy as np
import webrtcvad

from avkws.audio.spectra import FFT_SIZE, WINDOW, power_spectra
from avkws.units import SAMPLE_RATE_HZ, Floats

SPEECH_BAND = slice(200 * FFT_SIZE // SAMPLE_RATE_HZ, 4000 * FFT_SIZE // SAMPLE_RATE_HZ)
SILENCE_DB = -60.0  # band power of about one step of 16-bit sound
MEMORY_BLOCKS = 150  # 6 s
REFIT_BLOCKS = 12
EM_ROUNDS, EM_TOLERANCE, MIN_VARIANCE = 8, 0.01, 0.1
NOISE_DEVIATIONS = 2.5
MIN_MARGIN_DB = 2.5
MAX_MARGIN_DB = 10.0  # in unbroken speech the quieter Gaussian is wide, and is itself partly speech

WEBRTC_FRAME = 160
WEBRTC_AGGRESSIVENESS = 1


class SpeechDetector(Protocol):
    def is_speech(self, samples: Floats) -> bool: ...


class GmmDetector:
    """Fits two Gaussians to recent levels. Speech is what stands clear of the quieter one."""

    def __init__(self) -> None:
        self._levels_db: deque[float] = deque(maxlen=MEMORY_BLOCKS)
        self._block_count = 0
        self._threshold_db = SILENCE_DB  # until the first fit, any sound may be speech

    def is_speech(self, samples: Floats) -> bool:
        if len(samples) < WINDOW:
            return False
        level_db = 10 * float(np.log10(power_spectra(samples)[:, SPEECH_BAND].mean() + 1e-12))
        if level_db <= SILENCE_DB:
            return False
        self._levels_db.append(level_db)
        self._block_count += 1
        if self._block_count % REFIT_BLOCKS == 0:
            self._refit()
        return level_db > self._threshold_db

    def _refit(self) -> None:
        means, variances = _two_gaussians(np.array(self._levels_db))
        noise = means.argmin()
        margin_db = np.clip(NOISE_DEVIATIONS * variances[noise] ** 0.5, MIN_MARGIN_DB, MAX_MARGIN_DB)
        self._threshold_db = float(means[noise] + margin_db)


def _two_gaussians(values: Floats) -> tuple[Floats, Floats]:
    """Their means and variances, by EM. scikit-learn would hold up a live stream for seconds as it loaded."""
    weights, means = np.full(2, 0.5), np.percentile(values, [10, 90])
    variances, fit = np.full(2, (values.var() + MIN_VARIANCE) / 4), -np.inf
    for _ in range(EM_ROUNDS):
        joint = np.log(weights / np.sqrt(variances)) - (values[:, None] - means) ** 2 / (2 * variances)
        totals = np.logaddexp(joint[:, :1], joint[:, 1:])
        shares = np.exp(joint - totals)
        weights = shares.sum(axis=0) + 1e-14
        means = values @ shares / weights
        variances = (shares * (values[:, None] - means) ** 2).sum(axis=0) / weights + MIN_VARIANCE
        weights, previous, fit = weights / len(values), fit, totals.mean()
        if abs(fit - previous) < EM_TOLERANCE:
            break
    return means, variances


class WebrtcDetector:
    def __init__(self) -> None:
        self._vad = webrtcvad.Vad(WEBRTC_AGGRESSIVENESS)

    def is_speech(self, samples: Floats) -> bool:
        pcm = (np.clip(samples, -1, 1) * 32767).astype(np.int16)
        frames = pcm[: len(pcm) // WEBRTC_FRAME * WEBRTC_FRAME].reshape(-1, WEBRTC_FRAME)
        # Every frame must reach the detector, since it adapts as it listens.
        return sum(self._vad.is_speech(frame.tobytes(), SAMPLE_RATE_HZ) for frame in frames) > 0


DETECTORS: dict[str, Callable[[], SpeechDetector]] = {"gmm": GmmDetector, "webrtc": WebrtcDetector}
