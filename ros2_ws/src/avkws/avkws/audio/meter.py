"""How loud a stretch of sound is, and the noise behind it."""

from collections import deque
from math import log10

from avkws.events import AudioChunk
from avkws.units import SECOND

KEPT_BLOCKS = 300
DEAD_BLOCKS, FLAT_POWER = 25, 1e-14  # a real microphone never gives one value for a second
NOISE_REACH_NS, NOISE_SHARE = 3 * SECOND, 0.2  # the quietest fifth of the recent sound is taken for noise


class Meter:
    def __init__(self) -> None:
        self._blocks: deque[tuple[int, float]] = deque(maxlen=KEPT_BLOCKS)
        self._flat_blocks = 0

    @property
    def is_live(self) -> bool:
        return self._flat_blocks < DEAD_BLOCKS

    def push(self, block: AudioChunk) -> None:
        if block.sample_index == 0:
            self._blocks.clear()
        centred = block.samples - block.samples.sum() / len(block.samples)
        power = float(centred @ centred) / len(centred)
        self._flat_blocks = self._flat_blocks + 1 if power < FLAT_POWER else 0
        self._blocks.append((block.stamp_ns, 10 * log10(power + 1e-10)))

    def snr_and_noise_db(self, start_ns: int, end_ns: int) -> tuple[float, float]:
        """The noise is relative to full scale. Later sound is not looked at, so how much has come cannot matter."""
        recent = [(stamp_ns, db) for stamp_ns, db in self._blocks if end_ns - NOISE_REACH_NS <= stamp_ns < end_ns]
        noise_db = sorted(db for _, db in recent)[int(NOISE_SHARE * len(recent))] if recent else -100.0
        return max((db for stamp_ns, db in recent if stamp_ns >= start_ns), default=noise_db) - noise_db, noise_db
