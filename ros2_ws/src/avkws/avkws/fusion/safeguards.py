"""What keeps a robot from obeying itself, a television or the past. A stop word passes them all."""

from collections import deque
from dataclasses import replace

from avkws.delay import Delay
from avkws.events import CandidateBatch, Decision, Kind, Rejection, Sense
from avkws.units import END_OF_TIME, MILLISECOND, SECOND

DEFAULT_MUTE_NS, DEFAULT_MAX_AGE_NS = 2 * SECOND, 2 * SECOND
ECHO_NS = 300 * MILLISECOND  # the robot's voice is still in the loudspeaker and the room
MAX_HEARING_DELAY_NS = SECOND  # a graph that is further behind cannot be said to hear


class Safeguards:
    def __init__(
        self, mute_ns: int = DEFAULT_MUTE_NS, max_age_ns: int = DEFAULT_MAX_AGE_NS, needs_visible_speaker: bool = False
    ) -> None:
        self._mute_ns, self._max_age_ns, self._needs_visible_speaker = mute_ns, max_age_ns, needs_visible_speaker
        self._mutes: deque[tuple[int, int]] = deque(maxlen=100)
        self._delay = Delay()

    def mute(self, is_on: bool, now_ns: int) -> None:
        """A mute ends by itself unless it is renewed, so that a speaker that crashes cannot leave the robot deaf."""
        if self.is_muted(now_ns):
            self._mutes.append((self._mutes.pop()[0], now_ns + self._mute_ns * is_on))
        elif is_on:
            self._mutes.append((now_ns, now_ns + self._mute_ns))

    def is_muted(self, now_ns: int) -> bool:
        return bool(self._mutes) and self._mutes[-1][0] <= now_ns < self._mutes[-1][1]

    def proves_hearing(self, batch: CandidateBatch, now_ns: int) -> bool:
        """Every batch must be shown here, to keep track of the sound's clock."""
        if batch.sense is not Sense.AUDIO or batch.stamp_ns == END_OF_TIME:
            return False
        self._delay.note(batch.stamp_ns, now_ns)
        return batch.is_live and now_ns - self._delay.on_our_clock(batch.stamp_ns) <= MAX_HEARING_DELAY_NS

    def checked(self, decision: Decision, now_ns: int) -> Decision:
        if not decision.accepted or decision.kind is Kind.STOP:
            return decision
        start_ns, end_ns = map(self._delay.on_our_clock, (decision.start_ns, decision.end_ns))
        if any(since_ns < end_ns and start_ns < until_ns + ECHO_NS for since_ns, until_ns in self._mutes):
            return replace(decision, rejection=Rejection.MUTED)
        if decision.kind is Kind.MOTION and now_ns - end_ns > self._max_age_ns:
            return replace(decision, rejection=Rejection.LATE)
        if decision.kind is Kind.MOTION and self._needs_visible_speaker and decision.speaker is None:
            return replace(decision, rejection=Rejection.NOT_SEEN)
        return decision
