"""The paper's lip descriptor as a stream: SDF and STLF over a short sliding window, whitened and joined."""

from dataclasses import dataclass

import numpy as np

from avkws.frames import NO_FRAMES, Frames, join
from avkws.units import FRAME_NS, MILLISECOND, Floats
from avkws.vision.mouth import Mouth
from avkws.vision.resampler import Resampler
from avkws.vision.sdf import DISTANCE_COUNT, lip_distances, shape_differences
from avkws.vision.stlf import TextonCoder

# Pictures are interpolated to this period, so that differences and sums do not depend on the camera's rate.
PERIOD_NS = 40 * MILLISECOND

# The columns of a raw frame.
DIFFERENCES = slice(0, DISTANCE_COUNT)
DISTANCES = slice(DISTANCE_COUNT, 2 * DISTANCE_COUNT)
CODES = slice(2 * DISTANCE_COUNT, None)
# The SDF cannot tell opening from closing, so the distances join the descriptor too, on about its scale.
DISTANCE_GAIN = 100


class RawDescriptor:
    """Takes the mouths of one face. A frame holds two pictures' SDF, summed lip distances and mix-pooled codes."""

    def __init__(self, coder: TextonCoder) -> None:
        self._coder = coder
        self._resampler = Resampler(PERIOD_NS)
        self._previous = NO_FRAMES

    def push(self, mouth: Mouth) -> Frames:
        picture = np.concatenate(
            [lip_distances(mouth.lips), self._coder.strongest_codes(mouth.crop).ravel()], dtype=np.float32
        )
        known = join(self._previous, self._resampler.push(Frames(np.array([mouth.stamp_ns]), picture[None])))
        self._previous = known[-1:]
        earlier, later = known.values[:-1], known.values[1:]
        differences = shape_differences(earlier[:, :DISTANCE_COUNT], later[:, :DISTANCE_COUNT])
        values = np.hstack([differences, earlier + later])
        # Stamped so that the middle of a 10 ms search frame falls between the two pictures.
        return Frames(known.stamps_ns[:-1] + (PERIOD_NS - FRAME_NS) // 2, values)


@dataclass(frozen=True)
class Whitening:
    """Within-class whitened PCA (equation 12) of the SDF and of each block."""

    shape: Floats  # (distances, kept)
    texture: Floats  # (blocks, codewords, kept)
    mu: float

    def apply(self, raw: Floats) -> Floats:
        """The distances, then equation 14, for each frame of a RawDescriptor."""
        blocks = raw[:, CODES].reshape(len(raw), *self.texture.shape[:2]).transpose(1, 0, 2)
        texture = (blocks @ self.texture).transpose(1, 0, 2).reshape(len(raw), -1)
        return np.hstack([DISTANCE_GAIN * raw[:, DISTANCES], raw[:, DIFFERENCES] @ self.shape, self.mu * texture])
