"""Makes one channel of several."""

import numpy as np

from avkws.units import Floats

# In dB a second.
FLOOR_RISE, PEAK_FALL = 3.0, 1.0
CLEARLY_BETTER_DB = 6.0
SILENT_DB = -100.0


class ChannelPicker:
    """Follows the channel that stands furthest above its own noise. A mean would add the other channels' noise,
    and cancel channels that are out of phase."""

    def __init__(self) -> None:
        self._floors_db = self._peaks_db = np.zeros(0)
        self._channel = 0

    def push(self, samples: Floats, rate_hz: int) -> Floats:
        """From shape (samples, channels)."""
        if samples.shape[1] == 1 or len(samples) < 2:
            return samples[:, min(self._channel, samples.shape[1] - 1)]
        # Differences leave out an offset and rumble.
        powers = np.nan_to_num(np.square(np.diff(samples.T, axis=1)).mean(axis=1), posinf=0)
        levels_db, seconds = 10 * np.log10(powers + 10 ** (SILENT_DB / 10)), len(samples) / rate_hz
        if len(self._floors_db) != len(levels_db):
            self._floors_db, self._peaks_db, self._channel = (
                levels_db,
                np.zeros(len(levels_db)),
                int(levels_db.argmax()),
            )
        self._floors_db = np.minimum(self._floors_db + FLOOR_RISE * seconds, levels_db)
        self._peaks_db = np.maximum(self._peaks_db - PEAK_FALL * seconds, levels_db - self._floors_db)
        if self._peaks_db.max() > self._peaks_db[self._channel] + CLEARLY_BETTER_DB:
            self._channel = int(self._peaks_db.argmax())
        return samples[:, self._channel]
