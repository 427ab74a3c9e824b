"""An example behaviour: turns keywords into short, slow motions of a wheeled base."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import pi
from typing import NamedTuple

from avkws.errors import AvkwsError
from avkws.events import Decision, Kind
from avkws.units import MILLISECOND, SECOND

# With the node's 50 ms tick, the base halts within 0.4 s of the last heartbeat.
HEARTBEAT_TIMEOUT_NS = 350 * MILLISECOND
NO_HEARTBEAT = "there is no heartbeat, so a stop might not be heard"
BRAKING_NS = SECOND  # zeros are sent for this long, and then a multiplexer may give the base to someone else
ADDRESS_NS = 5 * SECOND
SLOW_SHARE = 0.5
MAX_SPEED, MAX_TURN_RATE, MAX_MOTION_S = 1.0, 2.0, 10.0
# Forwards and to the left, as shares of the speeds, and the angle of a turn.
MOTIONS = {
    "forward": (1, 0, 0.0),
    "backward": (-0.5, 0, 0.0),
    "left": (0, 1, pi / 2),
    "right": (0, -1, pi / 2),
    "turn_around": (0, 1, pi),
}
ACTIONS = (*MOTIONS, "fast", "slow", "address")


class Velocity(NamedTuple):
    linear: float = 0.0
    angular: float = 0.0


@dataclass(frozen=True)
class DriveSettings:
    actions: Mapping[str, str]  # for each keyword in lower case, one of ACTIONS
    speed: float
    turn_rate: float
    motion_s: float
    max_age_ns: int
    obeys_anyone: bool = False

    def __post_init__(self) -> None:
        for name, most in (("speed", MAX_SPEED), ("turn_rate", MAX_TURN_RATE), ("motion_s", MAX_MOTION_S)):
            if not 0 < getattr(self, name) <= most:
                raise AvkwsError(f"{name} must be above 0 and at most {most}, not {getattr(self, name)}")


class Driver:
    """`now_ns` is on a steady clock. Stamps only order the keywords."""

    def __init__(self, settings: DriveSettings) -> None:
        self._settings = settings
        self._share = 1.0
        self._motion = Velocity()
        self._motion_end_ns: int | None = None
        self._heartbeat_ns: int | None = None
        self._addressed_ns: int | None = None

    def note_heartbeat(self, now_ns: int) -> None:
        self.velocity(now_ns)  # a motion that has lost the heartbeat stays ended
        self._heartbeat_ns = now_ns

    def obey(self, word: Decision, age_ns: int, now_ns: int) -> str:
        """Says why not, if the word is one of its own and is ignored. `age_ns` is how long ago the word ended."""
        action = self._settings.actions.get(word.keyword.casefold())
        if word.kind is Kind.STOP:
            self._motion, self._motion_end_ns, self._addressed_ns = Velocity(), now_ns, None
            return ""
        if action is None:
            return ""
        if abs(age_ns) > self._settings.max_age_ns:
            return "it is stale"
        if action == "address":
            self._addressed_ns = now_ns
            return ""
        if not self.hears(now_ns):
            return NO_HEARTBEAT
        is_addressed = self._addressed_ns is not None and now_ns - self._addressed_ns <= ADDRESS_NS
        if not (word.speaker or is_addressed or self._settings.obeys_anyone or action == "slow"):
            return "no face was seen to say it, and no address word came before it"
        self._addressed_ns = None
        self._act(action, now_ns)
        return ""

    def velocity(self, now_ns: int) -> Velocity | None:
        """None when it has nothing to say to the base."""
        if self._motion_end_ns is None or now_ns > self._motion_end_ns + BRAKING_NS:
            return None
        if not self.hears(now_ns):
            self._motion_end_ns = min(self._motion_end_ns, now_ns)
        return (
            Velocity()
            if now_ns >= self._motion_end_ns
            else Velocity(self._share * self._motion.linear, self._motion.angular)
        )

    def _act(self, action: str, now_ns: int) -> None:
        if action not in MOTIONS:
            self._share = SLOW_SHARE if action == "slow" else 1.0
            return
        (forwards, leftwards, angle), settings = MOTIONS[action], self._settings
        seconds = min(angle / settings.turn_rate, MAX_MOTION_S) if angle else settings.motion_s
        self._motion = Velocity(forwards * settings.speed, leftwards * settings.turn_rate)
        self._motion_end_ns = now_ns + round(seconds * SECOND)

    def hears(self, now_ns: int) -> bool:
        return self._heartbeat_ns is not None and now_ns - self._heartbeat_ns <= HEARTBEAT_TIMEOUT_NS
