"""The fusion stage: collects both senses' views of each candidate, then decides, in the order of the stamps."""

from bisect import insort
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from avkws.errors import AvkwsError
from avkws.events import Candidate, CandidateBatch, Decision, Evidence, Kind, Modality, Rescore, Sense, words_id_of
from avkws.fusion.model import FusionModel
from avkws.fusion.overlap import resolve, yield_to_stops
from avkws.fusion.rejection import Judge
from avkws.fusion.strictness import Strictness
from avkws.fusion.typed import TypedFusion, TypedJudge
from avkws.progress import DEFAULT_MAX_WAIT_NS, Progress
from avkws.units import END_OF_TIME, MILLISECOND

REMEMBERED_KEYWORDS, REMEMBERED_WORD_LISTS = 16, 4
MAX_RESCORES = 1000
# How long a word that was clearly heard waits for lagging lips, which can only tell who said it.
PATIENCE_NS = {Kind.STOP: 80 * MILLISECOND, Kind.OTHER: 240 * MILLISECOND, Kind.MOTION: END_OF_TIME}


class _Words(NamedTuple):
    judge: Judge
    labels: Mapping[str, str]


class Fuser:
    def __init__(
        self,
        model: FusionModel,
        labels: Mapping[str, str],
        modality: Modality,
        strictness: Strictness | None = None,
        max_wait_ns: int = DEFAULT_MAX_WAIT_NS,
    ) -> None:
        """`labels` names the words to report. The others still compete, so that choosing words changes no result."""
        self._modality = modality
        self._hold_ns = model.hold_ns
        self._progress = Progress(modality.senses, max_wait_ns)
        self._words: dict[int, _Words] = {}
        self._waiting: list[Candidate] = []
        self._rescores: dict[Candidate, Evidence | None] = {}
        self._judged: dict[Candidate, Decision] = {}
        self._published: deque[Decision] = deque(maxlen=REMEMBERED_KEYWORDS)
        self.listen_for(model, labels, strictness or Strictness())

    def listen_for(self, model: FusionModel, labels: Mapping[str, str], strictness: Strictness) -> None:
        """Candidates for the words before are still judged, since the spotters change a moment later."""
        judge = (TypedJudge if isinstance(model, TypedFusion) else Judge)(model, self._modality, strictness)
        self._words.pop(words_id := words_id_of(model.words), None)
        awaited = {candidate.words_id for candidate in self._waiting} | {
            *list(self._words)[1 - REMEMBERED_WORD_LISTS :]
        }
        self._words = {key: words for key, words in self._words.items() if key in awaited}
        self._words[words_id] = _Words(judge, labels)

    @property
    def finished(self) -> bool:
        return self._progress.settled_ns == END_OF_TIME and not self._waiting

    def is_present(self, sense: Sense) -> bool:
        return self._progress.is_present(sense)

    def push(self, event: CandidateBatch | Rescore) -> list[Decision]:
        if isinstance(event, Rescore):
            self._rescores[event.candidate] = event.evidence
            if len(self._rescores) > MAX_RESCORES:  # those that came too late are never collected
                del self._rescores[next(iter(self._rescores))]
            return self._decide_due()
        if not all(c.words_id in self._words and self._words[c.words_id].judge.knows(c) for c in event.candidates):
            raise AvkwsError("the spotters and fusion must have the same model, keywords and vocabulary")
        decisions = []
        if self._progress.goes_back(event.sense, event.stamp_ns):
            decisions = self._decide_due(len(self._waiting))
            if event.sense is Sense.AUDIO or self._modality is Modality.VISUAL:
                self._published.clear()
        self._progress.report(event.sense, event.stamp_ns)
        next(reversed(self._words.values())).judge.observe(event.sense, event.observations)
        for candidate in event.candidates:
            insort(self._waiting, candidate, key=lambda c: (c.stamp_ns, c.proposed_by, c.keyword))
        return decisions + self._decide_due()

    def _decide_due(self, at_least: int = 0) -> list[Decision]:
        at_least = max([at_least, *(n for n, candidate in enumerate(self._waiting, 1) if self._is_urgent(candidate))])
        decisions = []
        while self._waiting:
            # Only candidates up to the deadline take part, so that the order of arrival cannot matter.
            deadline_ns = self._waiting[0].stamp_ns + self._hold_ns
            contest = [candidate for candidate in self._waiting if candidate.stamp_ns <= deadline_ns]
            if at_least <= 0 and (self._progress.settled_ns < deadline_ns or any(map(self._awaits_rescore, contest))):
                break
            at_least -= 1
            decision, labels = self._decide_first(contest), self._words[contest[0].words_id].labels
            if decision.keyword in labels:
                decisions.append(replace(decision, keyword=labels[decision.keyword]))
        return decisions

    def _decide_first(self, contest: list[Candidate]) -> Decision:
        for candidate in contest:
            if candidate not in self._judged:
                judge = self._words[candidate.words_id].judge
                self._judged[candidate] = judge.judge(candidate, self._rescores.get(candidate))
        first, *rivals = (self._judged[candidate] for candidate in contest)
        is_rescued = self._words[contest[0].words_id].judge.is_rescued

        def may_displace(other: Decision) -> bool:
            return other.keyword == first.keyword or is_rescued(first) or not is_rescued(other)

        decision = resolve(first, filter(may_displace, self._published), filter(may_displace, rivals))
        if (decision := yield_to_stops(decision, self._published, rivals)).accepted:
            self._published.append(decision)
        del self._judged[contest[0]]
        self._rescores.pop(self._waiting.pop(0), None)
        return decision

    def _is_urgent(self, candidate: Candidate) -> bool:
        judge, waited_ns = (
            self._words[candidate.words_id].judge,
            self._progress.reached(Sense.AUDIO) - candidate.stamp_ns,
        )
        is_over = self._progress.reached(Sense.AUDIO) == END_OF_TIME
        return (
            not is_over
            and judge.needs_no_lips(candidate)
            and waited_ns >= PATIENCE_NS[judge.kind_of(candidate.keyword)]
        )

    def _awaits_rescore(self, candidate: Candidate) -> bool:
        return (
            candidate not in self._rescores
            and self._progress.is_present(candidate.proposed_by.other)
            and not self._progress.is_overdue(candidate.stamp_ns + self._hold_ns)
        )
