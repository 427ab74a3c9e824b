"""Two ways to tell whether a block of 16 kHz sound holds speech."""

import warnings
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
        # The default model never gets here, and is spared a second and 50 MB.
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        levels_db = np.array(self._levels_db)[:, None]
        mixture = GaussianMixture(
            2,
            covariance_type="spherical",
            reg_covar=0.1,
            max_iter=8,
            tol=0.01,
            weights_init=[0.5, 0.5],
            means_init=np.percentile(levels_db, [[10], [90]]),
            precisions_init=np.full(2, 4 / (levels_db.var() + 0.1)),
            init_params="random_from_data",
            random_state=0,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            mixture.fit(levels_db)
        noise = mixture.means_.argmin()
        margin_db = np.clip(NOISE_DEVIATIONS * mixture.covariances_[noise] ** 0.5, MIN_MARGIN_DB, MAX_MARGIN_DB)
        self._threshold_db = float(mixture.means_[noise, 0] + margin_db)


class WebrtcDetector:
    def __init__(self) -> None:
        self._vad = webrtcvad.Vad(WEBRTC_AGGRESSIVENESS)

    def is_speech(self, samples: Floats) -> bool:
        pcm = (np.clip(samples, -1, 1) * 32767).astype(np.int16)
        frames = pcm[: len(pcm) // WEBRTC_FRAME * WEBRTC_FRAME].reshape(-1, WEBRTC_FRAME)
        # Every frame must reach the detector, since it adapts as it listens.
        return sum(self._vad.is_speech(frame.tobytes(), SAMPLE_RATE_HZ) for frame in frames) > 0


DETECTORS: dict[str, Callable[[], SpeechDetector]] = {"gmm": GmmDetector, "webrtc": WebrtcDetector}
