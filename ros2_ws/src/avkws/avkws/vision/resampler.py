"""Interpolates frames, however unevenly they come, onto an even grid that starts at the first."""

import numpy as np

from avkws.frames import NO_FRAMES, Frames, join
from avkws.kernels import kernel
from avkws.units import Floats, Integers


class Resampler:
    def __init__(self, period_ns: int) -> None:
        self._period_ns = period_ns
        self._previous = NO_FRAMES
        self._next_ns: int | None = None

    def push(self, frames: Frames) -> Frames:
        if not len(frames):
            return NO_FRAMES
        known, self._previous = join(self._previous, frames), frames[-1:]
        first_ns = known.start_ns if self._next_ns is None else self._next_ns
        values = np.ascontiguousarray(known.values, np.float32)
        even = Frames(*_interpolated(known.stamps_ns, values, first_ns, self._period_ns))
        self._next_ns = first_ns + len(even) * self._period_ns
        return even if len(even) else NO_FRAMES


@kernel("(i8[:], f4[:, ::1], i8, i8)")
def _interpolated(stamps_ns: Integers, values: Floats, first_ns: int, period_ns: int) -> tuple[Integers, Floats]:
    even_ns = first_ns + period_ns * np.arange(max(0, (stamps_ns[-1] - first_ns) // period_ns + 1))
    even, after = np.empty((len(even_ns), values.shape[1]), np.float32), 0
    for row, stamp_ns in enumerate(even_ns):
        while stamps_ns[after] < stamp_ns:
            after += 1
        before = max(0, after - 1)
        share = np.float32((stamps_ns[after] - stamp_ns) / max(1, stamps_ns[after] - stamps_ns[before]))
        for column in range(values.shape[1]):
            even[row, column] = values[after, column] + share * (values[before, column] - values[after, column])
    return even_ns, even
