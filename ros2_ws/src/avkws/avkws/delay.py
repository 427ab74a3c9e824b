"""How late stamped data is, even if its stamps come from another clock."""

from avkws.units import MILLISECOND, SECOND

# Data that is never between these ages is from another clock, such as an old bag's.
YOUNGEST_NS, OLDEST_NS = -2 * SECOND, 60 * SECOND
JUMP_NS = SETTLING_NS = 2 * SECOND
DEFAULT_MAX_PICTURE_AGE_NS = 300 * MILLISECOND


class Delay:
    def __init__(self) -> None:
        self._previous_ns: int | None = None
        self.least_ns = 0  # the lowest age since the stamps last jumped

    def note(self, stamp_ns: int, now_ns: int) -> None:
        step_ns = -1 if self._previous_ns is None else stamp_ns - self._previous_ns
        has_jumped = step_ns < 0 or (step_ns > JUMP_NS and not self._is_ours)  # on our clock, a gap is lost data
        self.least_ns = now_ns - stamp_ns if has_jumped else min(self.least_ns, now_ns - stamp_ns)
        self._previous_ns = stamp_ns

    def on_our_clock(self, stamp_ns: int) -> int:
        return stamp_ns if self._is_ours else stamp_ns + self.least_ns

    @property
    def _is_ours(self) -> bool:
        return YOUNGEST_NS <= self.least_ns <= OLDEST_NS


class Shedder:
    """Says which pictures to skip when the processor cannot keep up, so that sound is never held up by them."""

    def __init__(self, max_age_ns: int = DEFAULT_MAX_PICTURE_AGE_NS) -> None:
        self._max_age_ns = max_age_ns
        self._delay = Delay()
        self._is_shedding = False
        self._shed_since_ns = 0
        self.count = 0

    def sheds(self, stamp_ns: int, now_ns: int) -> bool:
        """Age is counted from the quickest picture's, since a camera's own delay is no backlog."""
        self._delay.note(stamp_ns, now_ns)
        if self._is_shedding and now_ns - self._shed_since_ns > SETTLING_NS:
            self._delay.least_ns = now_ns - stamp_ns  # skipping has not helped, so the delay is the camera's
        age_ns = now_ns - stamp_ns - self._delay.least_ns
        if not self._is_shedding:
            self._shed_since_ns = now_ns
        self._is_shedding = age_ns > self._max_age_ns // (4 if self._is_shedding else 1)
        self.count += self._is_shedding
        return self._is_shedding
