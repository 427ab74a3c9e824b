"""Stamped feature frames, and streaming operations that both senses apply to them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from avkws.units import FRAME_NS, Floats, Integers


@dataclass(frozen=True)
class Frames:
    stamps_ns: Integers  # (frames,)
    values: Floats  # (frames, ...)

    def __len__(self) -> int:
        return len(self.stamps_ns)

    def __getitem__(self, which: slice) -> "Frames":
        return Frames(self.stamps_ns[which], self.values[which])

    def between(self, start_ns: int, end_ns: int) -> "Frames":
        first, last = np.searchsorted(self.stamps_ns, [start_ns, end_ns])
        return self[first:last]

    def mapped(self, function: Callable[[Floats], Floats]) -> "Frames":
        return Frames(self.stamps_ns, function(self.values)) if len(self) else self

    @property
    def start_ns(self) -> int:
        return int(self.stamps_ns[0])

    @property
    def end_ns(self) -> int:
        """For frames at the search's rate, each of which stands for the 10 ms after its stamp."""
        return int(self.stamps_ns[-1]) + FRAME_NS


NO_FRAMES = Frames(np.zeros(0, np.int64), np.zeros((0, 0), np.float32))


def join(*parts: Frames) -> Frames:
    filled = [part for part in parts if len(part)]
    if len(filled) < 2:
        return filled[0] if filled else NO_FRAMES
    return Frames(np.concatenate([p.stamps_ns for p in filled]), np.concatenate([p.values for p in filled]))


class Recent:
    """The last `count` frames. Adding some copies only them, as a rule."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._buffer = self.frames = NO_FRAMES
        self._end = 0

    def add(self, new: Frames) -> None:
        if not len(new):
            return
        kept = self.frames[-self._count :]
        if len(kept) and new.start_ns < kept.stamps_ns[-1]:  # time went back
            kept = NO_FRAMES
        if self._end + len(new) > len(self._buffer):
            room = np.zeros((self._count, *new.values.shape[1:]), new.values.dtype)
            self._buffer, self._end = join(kept, new, Frames(np.zeros(self._count, np.int64), room)), len(kept)
        place = slice(self._end, self._end + len(new))
        self._buffer.stamps_ns[place], self._buffer.values[place] = new.stamps_ns, new.values
        self.frames, self._end = self._buffer[place.start - len(kept) : place.stop], place.stop


class Context:
    """Gives each frame its neighbours, as shape (frames, features, 2 * reach + 1). The edge frames are repeated."""

    def __init__(self, reach: int) -> None:
        self._reach = reach
        self._held = NO_FRAMES

    def push(self, frames: Frames) -> Frames:
        held = self._held if len(self._held) else join(*[frames[:1]] * self._reach)
        padded = join(held, frames)
        self._held = padded[-2 * self._reach :]
        if len(padded) <= 2 * self._reach:
            return NO_FRAMES
        windows = sliding_window_view(padded.values, 2 * self._reach + 1, axis=0)
        return Frames(padded.stamps_ns[self._reach : -self._reach], windows)

    def flush(self) -> Frames:
        return self.push(join(*[self._held[-1:]] * self._reach))
