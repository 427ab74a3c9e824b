"""Takes steady noise and the microphone's gain out of band powers."""

import numpy as np

from avkws.kernels import kernel
from avkws.units import Floats

# Rates are per 10 ms frame.
SMOOTHING = 0.3
NOISE_FALL = 0.05
NOISE_RISE = 1.01  # 4 dB a second: too slow to follow a word
PEAK_DECAY = 0.997  # 1.3 dB a second
FIRST_FRAMES = 10  # their mean is the first estimate of the noise
MIN_GAIN = 0.1  # subtracting more leaves chirps that look like speech
MIN_NOISE_SHARE = 1e-4  # lets the estimate climb back quickly after digital silence
MIN_PEAK = 1e-7  # about one step of 16-bit sound
POWER_FLOOR = 1e-7
# The peak is taken to be this far above the noise at least, or a pause would pass for loud speech until a word came.
MIN_PEAK_OVER_NOISE = 1000


class Leveller:
    def __init__(self, bands: int) -> None:
        self._smoothed, self._noise, self._peak = np.zeros(bands), np.zeros(bands), np.zeros(1)
        self._frame_count = 0

    def push(self, powers: Floats) -> Floats:
        """Shape (frames, bands), relative to the loudest recent frame."""
        powers = np.ascontiguousarray(powers, np.float32)
        levelled = _level(powers, self._frame_count, self._smoothed, self._noise, self._peak)
        self._frame_count += len(powers)
        return levelled


@kernel("(f4[:, ::1], i8, f8[::1], f8[::1], f8[::1])")
def _level(powers: Floats, frames_before: int, smoothed: Floats, noise: Floats, peak: Floats) -> Floats:
    levelled = np.empty_like(powers)
    for frame in range(len(powers)):
        count = frames_before + frame + 1
        for band, power in enumerate(powers[frame]):
            smoothed[band] += max(SMOOTHING, 1 / count) * (power - smoothed[band])
            if count <= FIRST_FRAMES:
                noise[band] += (power - noise[band]) / count
            elif smoothed[band] > noise[band]:
                noise[band] = max(noise[band] * NOISE_RISE, smoothed[band] * MIN_NOISE_SHARE)
            else:
                noise[band] += NOISE_FALL * (smoothed[band] - noise[band])
            gain = max(1 - 2 * noise[band] / (smoothed[band] + power + 1e-30), MIN_GAIN)
            levelled[frame, band] = gain * power
        peak[0] = max(peak[0] * PEAK_DECAY, powers[frame].mean(), MIN_PEAK)
        levelled[frame] = levelled[frame] / max(peak[0], MIN_PEAK_OVER_NOISE * noise.mean()) + POWER_FLOOR
    return levelled
