"""Sums up a stretch of sound for whoever looks after the robot."""

import numpy as np

from avkws.events import AudioChunk

CLIPPED, MAX_CLIPPED_SHARE, SILENT_DB = 0.99, 0.01, -85.0


class SoundHealth:
    def __init__(self) -> None:
        self._count = self._clipped = 0
        self._energy = 0.0

    def push(self, chunk: AudioChunk) -> None:
        self._count += len(chunk.samples)
        self._energy += chunk.power * len(chunk.samples)
        self._clipped += int(np.count_nonzero(np.abs(chunk.samples) > CLIPPED))

    @property
    def level_db(self) -> float:
        return 10 * float(np.log10(self._energy / max(1, self._count) + 1e-12))

    @property
    def clipped_share(self) -> float:
        return self._clipped / max(1, self._count)

    @property
    def complaint(self) -> str:
        """Empty if all is well."""
        if not self._count:
            return "no sound comes: is the microphone unplugged, or in use?"
        if not self.level_db > SILENT_DB:
            return "the sound is silent: unmute the microphone, as with alsamixer"
        return "the sound clips: turn the gain down, as with alsamixer" * (self.clipped_share > MAX_CLIPPED_SHARE)
