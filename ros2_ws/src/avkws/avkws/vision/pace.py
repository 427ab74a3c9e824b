"""Thins a camera's pictures to those worth reading."""

from avkws.units import END_OF_TIME, MILLISECOND

# The mean time between them: with a face, that of the lip models' input; and with none.
PERIOD_NS, EMPTY_PERIOD_NS = 40 * MILLISECOND, 80 * MILLISECOND
JITTER_NS = 20 * MILLISECOND  # a picture may come this early, so a camera at 25 a second loses none


class Pace:
    def __init__(self) -> None:
        self._taken_ns = self._slot_ns = -END_OF_TIME

    def is_due(self, stamp_ns: int, follows_face: bool) -> bool:
        return stamp_ns >= self._next_slot_ns(stamp_ns, follows_face) - JITTER_NS

    def takes(self, stamp_ns: int, follows_face: bool) -> bool:
        if is_due := self.is_due(stamp_ns, follows_face):
            self._slot_ns = max(self._next_slot_ns(stamp_ns, follows_face), stamp_ns - JITTER_NS)
            self._taken_ns = stamp_ns
        return is_due

    def _next_slot_ns(self, stamp_ns: int, follows_face: bool) -> int:
        if stamp_ns < self._taken_ns:  # time went back
            return stamp_ns
        return self._slot_ns + (PERIOD_NS if follows_face else EMPTY_PERIOD_NS)
