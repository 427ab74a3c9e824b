"""How far each sense has got, so that a stage can wait for one that lags but not for one that is gone."""

from avkws.events import Sense
from avkws.units import END_OF_TIME, MILLISECOND

DEFAULT_MAX_WAIT_NS = 1500 * MILLISECOND  # a camera may be a second late, and the lips need a little more


class Progress:
    def __init__(self, senses: frozenset[Sense], max_wait_ns: int) -> None:
        self._senses = senses
        self._max_wait_ns = max_wait_ns
        self._reached_ns: dict[Sense, int] = {}
        self._first_ns: int | None = None
        self.latest_ns = -END_OF_TIME

    def report(self, sense: Sense, stamp_ns: int) -> bool:
        """Returns whether time went back, as when a bag loops. Progress then starts afresh."""
        if went_back := self.goes_back(sense, stamp_ns):
            self._reached_ns, self._first_ns, self.latest_ns = {}, None, -END_OF_TIME
        self._reached_ns[sense] = stamp_ns
        if stamp_ns != END_OF_TIME:
            self.note_time(stamp_ns)
        return went_back

    def goes_back(self, sense: Sense, stamp_ns: int) -> bool:
        return stamp_ns < self._reached_ns.get(sense, stamp_ns)

    def note_time(self, stamp_ns: int) -> None:
        self.latest_ns = max(self.latest_ns, stamp_ns)
        if self._first_ns is None:
            self._first_ns = stamp_ns

    def is_present(self, sense: Sense) -> bool:
        return sense in self._senses and not self.is_overdue(self.reached(sense))

    def is_overdue(self, stamp_ns: int) -> bool:
        return self.latest_ns - stamp_ns > self._max_wait_ns

    @property
    def settled_ns(self) -> int:
        """Every sense that is present has reported up to here."""
        return min((self.reached(sense) for sense in self._senses if self.is_present(sense)), default=self.latest_ns)

    def reached(self, sense: Sense) -> int:
        return self._reached_ns.get(sense, -END_OF_TIME if self._first_ns is None else self._first_ns)
