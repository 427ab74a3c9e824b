"""Sums up a stretch of sound for whoever looks after the robot."""

import numpy as np

from avkws.events import AudioChunk
from avkws.units import SAMPLE_RATE_HZ, Floats

CLIPPED, MAX_CLIPPED_SHARE, SILENT_DB = 0.99, 0.01, -85.0


class SoundHealth:
    """It keeps the sound until it is asked, since looking at many chunks costs hardly more than looking at one."""

    def __init__(self) -> None:
        self._chunks: list[Floats] = []

    def push(self, chunk: AudioChunk) -> None:
        self._chunks.append(chunk.samples)

    @property
    def level_db(self) -> float:
        return 10 * float(np.log10(self._whole.power + 1e-12))

    @property
    def clipped_share(self) -> float:
        samples = self._whole.samples
        return int(np.count_nonzero(np.abs(samples) > CLIPPED)) / max(1, len(samples))

    @property
    def complaint(self) -> str:
        """Empty if all is well."""
        if not any(map(len, self._chunks)):
            return "no sound comes: is the microphone unplugged, or in use?"
        if not self.level_db > SILENT_DB:
            return "the sound is silent: unmute the microphone, as with alsamixer"
        return "the sound clips: turn the gain down, as with alsamixer" * (self.clipped_share > MAX_CLIPPED_SHARE)

    @property
    def _whole(self) -> AudioChunk:
        return AudioChunk(0, SAMPLE_RATE_HZ, 0, np.concatenate([np.zeros(0, np.float32), *self._chunks]))
