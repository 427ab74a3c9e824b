"""Held-out recordings under test conditions, with the models that never met them."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from avkws.evaluation.metrics import MATCH_SLACK_S
from avkws.evaluation.offline import decide, search_events
from avkws.events import Candidate, Decision, Evidence, Modality, Rescore, Sense
from avkws.frames import Frames
from avkws.fusion.model import FusionModel
from avkws.fusion.reliability import SteadyReliability
from avkws.search.hmm import SenseModel
from avkws.search.rescoring import evidence_for
from avkws.three_streams.classifier import Classifier
from avkws.training.alignment import Utterance
from avkws.training.lexicon import states_of
from avkws.units import FRAME_NS, SECOND


@dataclass(frozen=True)
class LabelledCandidate:
    word: int
    audio: Evidence
    visual: Evidence
    steady_audio_reliability: float
    said: bool


@dataclass(frozen=True)
class Trial:
    utterance: Utterance
    features: dict[Sense, Frames]
    models: dict[Sense, SenseModel]
    snr_db: float | None = None
    # For three-stream fusion.
    observations: dict[Sense, Frames] = field(default_factory=dict)
    classifiers: tuple[Classifier, ...] = ()

    def is_complete(self, senses: Set[Sense]) -> bool:
        return self.utterance.recording.on_task and set(self.features) == senses

    def scaled(self, scales: Mapping[Sense, float]) -> "Trial":
        return replace(self, models={sense: replace(m, scale=scales[sense]) for sense, m in self.models.items()})

    def labelled_evidence(self, words: tuple[str, ...]) -> Iterator[tuple[int, dict[Sense, Evidence]]]:
        """Each keyword that was said, with every sense's evidence over its true times."""
        for token in self.utterance.tokens:
            if token.word in words:
                span = self.utterance.span_ns(token)
                found = {
                    s: e for s, frames in self.features.items() if (e := evidence_for(self.models[s], frames, *span))
                }
                if len(found) == len(self.features):
                    yield words.index(token.word), found

    def labelled_candidates(self, words: tuple[str, ...]) -> list[LabelledCandidate]:
        """Those that both senses have scored."""
        events = search_events(self.features, self.models, Modality.BOTH)
        rescores = {e.candidate: e.evidence for e in events if isinstance(e, Rescore) and e.evidence}
        labelled, reliability = [], SteadyReliability()
        for candidate in sorted(rescores, key=lambda candidate: candidate.stamp_ns):
            found = {candidate.proposed_by: candidate.evidence, candidate.proposed_by.other: rescores[candidate]}
            audio, visual, word = found[Sense.AUDIO], found[Sense.VISUAL], words.index(candidate.keyword)
            steadied = reliability.push(candidate.stamp_ns, audio.reliability)
            labelled.append(LabelledCandidate(word, audio, visual, steadied, self.was_said(candidate)))
        return labelled

    def decisions(self, fusion: FusionModel, modality: Modality) -> list[Decision]:
        if fusion.three_streams:
            fusion = replace(fusion, three_streams=replace(fusion.three_streams, classifiers=self.classifiers))
        return decide(self.features, self.models, fusion, modality, self.observations)

    def was_said(self, found: Candidate | Decision) -> bool:
        """A word that sounds the same counts, as "to" does for "two": no spotter could tell them apart."""
        middle_ns, slack_ns = (found.start_ns + found.end_ns) // 2, MATCH_SLACK_S * SECOND
        return any(
            states_of(token.word) == states_of(found.keyword) and start_ns - slack_ns <= middle_ns <= end_ns + slack_ns
            for token in self.utterance.tokens
            for start_ns, end_ns in [self.utterance.span_ns(token)]
        )


def hours_of(trials: Sequence[Trial]) -> float:
    return sum(len(trial.utterance.stamps_ns) for trial in trials) * FRAME_NS / SECOND / 3600
