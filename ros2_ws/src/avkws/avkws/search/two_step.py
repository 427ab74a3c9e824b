"""One sense's half of parallel two-step spotting: it reports its candidates and re-scores the other's."""

from collections import deque
from collections.abc import Callable

from avkws.events import Candidate, CandidateBatch, Evidence, Rescore, Sense, SpotterEvent
from avkws.frames import NO_FRAMES, Frames, join
from avkws.search.rescoring import SLACK_NS
from avkws.search.search import Place, Search
from avkws.units import END_OF_TIME

MAX_WAITING_CANDIDATES = 200  # they pile up only while this sense gets no input


class Reporter:
    def __init__(self, sense: Sense, evidence_about: Callable[[Candidate], Evidence | None]) -> None:
        self._sense, self._evidence_about = sense, evidence_about
        self._observations = NO_FRAMES
        self._to_rescore: deque[Candidate] = deque(maxlen=MAX_WAITING_CANDIDATES)
        self.reached_ns = -END_OF_TIME
        self.is_live = True

    def pass_on(self, observations: Frames) -> None:
        """They go with the next batch, so that they arrive before the news that their time has passed."""
        self._observations = join(self._observations, observations)

    def report(self, stamp_ns: int, candidates: list[Candidate]) -> list[SpotterEvent]:
        batch = CandidateBatch(stamp_ns, self._sense, tuple(candidates), self._observations, self.is_live)
        self.reached_ns, self._observations = stamp_ns, NO_FRAMES
        return [batch, *self._rescores()]

    def rescore(self, batch: CandidateBatch) -> list[SpotterEvent]:
        if batch.sense is self._sense or not batch.candidates:
            return []
        self._to_rescore += batch.candidates
        return self._rescores()

    def _rescores(self) -> list[SpotterEvent]:
        ready = [c for c in self._to_rescore if c.end_ns + SLACK_NS <= self.reached_ns]
        for candidate in ready:
            self._to_rescore.remove(candidate)
        return [Rescore(candidate, self._evidence_about(candidate)) for candidate in ready]


class TwoStepSearch(Reporter):
    """For a sense with a single stream."""

    def __init__(self, search: Search) -> None:
        super().__init__(search.sense, self._evidence)
        self._search = search

    def push(self, frames: Frames, propose: bool = True) -> list[SpotterEvent]:
        return self.report(frames.end_ns, self._search.push(frames, propose)) if len(frames) else []

    def finish(self) -> list[SpotterEvent]:
        return self.report(END_OF_TIME, self._search.end_run())

    def go_on_with(self, search: Search) -> None:
        search.take_over(self._search)
        self._search = search

    def _evidence(self, candidate: Candidate) -> Evidence | None:
        if candidate.words_id != self._search.words_id:
            return None
        return self._search.evidence(Place(candidate.keyword, candidate.start_ns, candidate.end_ns))
