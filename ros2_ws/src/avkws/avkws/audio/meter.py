"""How loud a stretch of sound is, and the noise behind it."""

from bisect import bisect_left
from math import log10

from avkws.events import AudioChunk
from avkws.units import SECOND

KEPT_BLOCKS = 300
DEAD_BLOCKS, FLAT_POWER = 25, 1e-14  # a real microphone never gives one value for a second
NOISE_REACH_NS, NOISE_SHARE = 3 * SECOND, 0.2  # the quietest fifth of the recent sound is taken for noise


class Meter:
    def __init__(self) -> None:
        self._stamps_ns: list[int] = []
        self._levels_db: list[float] = []
        self._flat_blocks = 0

    @property
    def is_live(self) -> bool:
        return self._flat_blocks < DEAD_BLOCKS

    def push(self, block: AudioChunk) -> None:
        forgotten = slice(None if block.sample_index == 0 else 1 - KEPT_BLOCKS)
        del self._stamps_ns[forgotten], self._levels_db[forgotten]
        power = block.power
        self._flat_blocks = self._flat_blocks + 1 if power < FLAT_POWER else 0
        self._stamps_ns.append(block.stamp_ns)
        self._levels_db.append(10 * log10(power + 1e-10))

    def levels_db(self, start_ns: int, end_ns: int) -> tuple[float, float, float]:
        """As in `SoundCues`. Later sound is not looked at, so how much has come cannot matter."""
        edges_ns = (end_ns - NOISE_REACH_NS, max(start_ns, end_ns - NOISE_REACH_NS), end_ns)
        oldest, first, end = (bisect_left(self._stamps_ns, edge_ns) for edge_ns in edges_ns)
        recent = sorted(self._levels_db[oldest:end])
        noise_db, loudest_db = (recent[int(NOISE_SHARE * len(recent))], recent[-1]) if recent else (-100.0, -100.0)
        return max(self._levels_db[first:end], default=noise_db) - noise_db, noise_db, loudest_db - noise_db
