"""One stream's two steps of spotting: it proposes candidates, and gives evidence about any stretch of time."""

from typing import NamedTuple

import numpy as np

from avkws.events import Candidate, Evidence, Sense, words_id_of
from avkws.frames import Frames, Recent
from avkws.search.hmm import SenseModel
from avkws.search.proposer import Proposal, Proposer
from avkws.search.rescoring import SLACK_NS, evidence_for
from avkws.units import END_OF_TIME, FRAME_NS, MILLISECOND, Floats

HISTORY_FRAMES = 800
RESUME_NS = 1500 * MILLISECOND  # a search that takes over goes back this far, for a word that has begun


class Place(NamedTuple):
    keyword: str
    start_ns: int
    end_ns: int


class Search:
    def __init__(self, sense: Sense, model: SenseModel) -> None:
        self.sense, self._model = sense, model
        self._recent, self._ratios = Recent(HISTORY_FRAMES), Recent(HISTORY_FRAMES)
        self._proposer: Proposer | None = None
        self._run_end_ns = -END_OF_TIME
        self.words_id = words_id_of(model.hmms.words)

    @property
    def history(self) -> Frames:
        return self._recent.frames

    def push(self, frames: Frames, propose: bool = True) -> list[Candidate]:
        """Frames in which nothing is proposed still serve for evidence."""
        is_unbroken = propose and abs(frames.start_ns - self._run_end_ns) <= FRAME_NS
        candidates = [] if is_unbroken else self.end_run()
        self._recent.add(frames)
        self._run_end_ns = frames.end_ns
        if propose:
            self._proposer = self._proposer or Proposer(self._model, self._ratios)
            candidates += self._candidates(self._proposer.push(frames))
        return candidates

    def end_run(self) -> list[Candidate]:
        proposer, self._proposer = self._proposer, None
        return self._candidates(proposer.flush()) if proposer else []

    def take_over(self, earlier: "Search") -> None:
        """Goes on from where a search for other words has got to."""
        self._recent, self._run_end_ns = earlier._recent, earlier._run_end_ns
        if earlier._proposer:
            self._proposer = Proposer(self._model, self._ratios)
            self._proposer.push(self.history.between(self._run_end_ns - RESUME_NS, self._run_end_ns))

    def evidence(self, place: Place) -> Evidence | None:
        return evidence_for(self._model, self.history, place.start_ns, place.end_ns)

    def _first_step_ratios(self, end_ns: int) -> Floats:
        """For each HMM, the best of those that end about there. They cost nothing, however many words there are."""
        ratios = self._ratios.frames.between(end_ns - 2 * SLACK_NS, end_ns + SLACK_NS - FRAME_NS * 3 // 2)
        return ratios.values.max(axis=0) if len(ratios) else np.full(len(self._model.hmms.words), -np.inf)

    def _candidates(self, proposals: list[Proposal]) -> list[Candidate]:
        return [
            Candidate(due_ns, *place, self.sense, evidence, self.words_id)
            for place, due_ns in self._places(proposals).items()
            if (evidence := self.evidence(place))
        ]

    def _places(self, proposals: list[Proposal]) -> dict[Place, int]:
        """When each is due. Two ways to say a word may share a place."""
        return {Place(self._model.hmms.words[p.word], p.start_ns, p.end_ns): p.due_ns for p in proposals}
