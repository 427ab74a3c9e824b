"""Both senses' observations over one candidate, frame for frame, and how noisy it was."""

from dataclasses import dataclass

import numpy as np

from avkws.frames import Frames
from avkws.three_streams.cepstra import PERIOD_NS
from avkws.units import MILLISECOND, SECOND, Floats

MIN_FRAMES = 4  # one for each state of an HMM
MARGIN_NS = 40 * MILLISECOND
MEMORY_NS = 5 * SECOND  # for the noise level and the resting mouth
NOISE_PERCENTILE = 15
SNR_RANGE_DB = (-20, 60)


@dataclass(frozen=True)
class Stretch:
    cepstra: Floats  # (frames, 11)
    mouth: Floats  # (frames, 3)
    snr_db: float

    def stacked(self, sound_reach: int | None, mouth_reach: int | None) -> Floats:
        """Each frame with so many neighbours on either side, for co-articulation. A reach of None omits that sense."""
        parts = ((self.cepstra, sound_reach), (self.mouth, mouth_reach))
        return np.hstack([_with_neighbours(values, reach) for values, reach in parts if reach is not None])


def _with_neighbours(values: Floats, reach: int) -> Floats:
    rows = np.arange(len(values))[:, None] + np.arange(-reach, reach + 1)
    return values.take(rows, axis=0, mode="clip").reshape(len(values), -1)


def stretch_of(sound: Frames, mouth: Frames, start_ns: int, end_ns: int) -> Stretch | None:
    """None if a sense has nothing there. Nothing later than the margin is looked at, so a stream gives the same."""
    first_ns, last_ns = start_ns - MARGIN_NS, end_ns + MARGIN_NS
    heard, seen = sound.between(first_ns, last_ns), mouth.between(first_ns, last_ns)
    if not len(heard) or not len(seen):
        return None
    count = max((last_ns - first_ns) // PERIOD_NS, MIN_FRAMES)
    offsets_ns = (np.arange(count) + 0.5) * (last_ns - first_ns) / count

    def sampled(frames: Frames) -> Floats:
        return np.array([np.interp(offsets_ns, frames.stamps_ns - first_ns, column) for column in frames.values.T]).T

    # Faces differ in their lips as well as in pose and size, so the mouth is measured from its own recent median.
    resting = np.median(mouth.between(min(first_ns, last_ns - MEMORY_NS), last_ns).values, axis=0)
    recent = sound.between(min(first_ns, last_ns - MEMORY_NS), last_ns)
    return Stretch(
        sampled(heard)[:, 1:], sampled(seen) - resting, estimate_snr(heard.values[:, 0], recent.values[:, 0])
    )


def estimate_snr(word_powers: Floats, recent_powers: Floats) -> float:
    """In decibels. The quietest recent moments are the noise, and what the word adds to them is the speech."""
    noise = float(np.percentile(recent_powers, NOISE_PERCENTILE)) + 1e-20
    return float(np.clip(10 * np.log10(max(float(word_powers.mean()) / noise - 1, 1e-9)), *SNR_RANGE_DB))
