"""Thins a camera's pictures to those worth reading."""

from avkws.units import END_OF_TIME, MILLISECOND

# The mean time between them: with a face, that of the lip models' input; and with none.
PERIOD_NS, EMPTY_PERIOD_NS = 40 * MILLISECOND, 80 * MILLISECOND
JITTER_NS = 20 * MILLISECOND  # a picture may come this early, so a camera at 25 a second loses none


class Pace:
    def __init__(self) -> None:
        self._taken_ns = self._slot_ns = -END_OF_TIME

    def takes(self, stamp_ns: int, follows_face: bool) -> bool:
        slot_ns = self._slot_ns + (PERIOD_NS if follows_face else EMPTY_PERIOD_NS)
        if stamp_ns < self._taken_ns:  # time went back
            slot_ns = stamp_ns
        if stamp_ns < slot_ns - JITTER_NS:
            return False
        self._taken_ns, self._slot_ns = stamp_ns, max(slot_ns, stamp_ns - JITTER_NS)
        return True
