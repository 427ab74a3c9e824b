"""Fuses the senses' evidence into one score, and rejects a candidate whose score is too low."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from avkws.events import Candidate, Decision, Evidence, Kind, Modality, Rejection, Sense, SenseScore
from avkws.frames import Frames
from avkws.fusion.model import FusionModel
from avkws.fusion.reliability import SteadyReliability
from avkws.fusion.strictness import Strictness
from avkws.logistic import logistic
from avkws.three_streams.history import History

MIN_AUDIO_RATIO = -1.0  # speech drowned in noise scores about 0, and a quiet room about -4


def fused_score(word: int, audio_weight: float, audio: Evidence, visual: Evidence) -> float:
    """Equation 15, then equation 18."""
    audio_ratios, visual_ratios = np.array([audio.log_likelihood_ratios, visual.log_likelihood_ratios])
    return score_of(word, (audio_weight * audio_ratios + (1 - audio_weight) * visual_ratios).tolist())


def score_of(word: int, ratios: Sequence[float]) -> float:
    """The word against the best other account of the same time: the filler, at 0, or another word."""
    return ratios[word] - max([0.0, *ratios[:word], *ratios[word + 1 :]])


class Assessment(NamedTuple):
    used: Modality  # whose threshold and calibration apply
    audio_weight: float
    score: float
    rejection: Rejection | None


class Judge:
    """Takes each candidate once, in the order of their stamps."""

    def __init__(self, model: FusionModel, modality: Modality, strictness: Strictness | None = None) -> None:
        self._model = model
        self._modality = modality
        self._shifts = (strictness or Strictness()).shifts(model)
        self._kinds = {word: model.kind_of(word) for word in model.words}
        self._history = History()
        self._audio_reliability = SteadyReliability()

    def kind_of(self, word: str) -> Kind:
        return self._kinds[word]

    def knows(self, candidate: Candidate) -> bool:
        return candidate.keyword in self._kinds and len(candidate.evidence.log_likelihood_ratios) == len(self._kinds)

    def needs_no_lips(self, candidate: Candidate) -> bool:
        return False

    def observe(self, sense: Sense, observations: Frames) -> None:
        self._history.add(sense, observations)

    def judge(self, candidate: Candidate, other_evidence: Evidence | None) -> Decision:
        word = self._model.words.index(candidate.keyword)
        evidence = {candidate.proposed_by: candidate.evidence, candidate.proposed_by.other: other_evidence}
        audio, visual = evidence[Sense.AUDIO], evidence[Sense.VISUAL]
        used, weight, score, rejection = self._assess(word, candidate, audio, visual)
        calibration = self._model.calibrations[used]
        return Decision(
            keyword=candidate.keyword,
            start_ns=candidate.start_ns,
            end_ns=candidate.end_ns,
            proposed_by=candidate.proposed_by,
            audio=_sense_score(word, audio),
            visual=_sense_score(word, visual),
            audio_weight=weight,
            score=score,
            confidence=float(logistic(calibration.slope * score + calibration.intercept)),
            rejection=rejection,
            kind=self.kind_of(candidate.keyword),
            speaker=visual.speaker if visual else None,
        )

    def is_rescued(self, decision: Decision) -> bool:
        """Whether it needed the lips, and so must not displace another word that was heard."""
        return False

    def _assess(self, word: int, candidate: Candidate, audio: Evidence | None, visual: Evidence | None) -> Assessment:
        if audio and visual and (fused := self._fuse(word, candidate, audio, visual)):
            used, (weight, score) = Modality.BOTH, fused
        else:
            used = Modality(candidate.proposed_by.value)
            weight = float(used is Modality.AUDIO)
            score = score_of(word, candidate.evidence.log_likelihood_ratios)
        if not self._passes(candidate.keyword, score, used):
            return Assessment(used, weight, score, Rejection.BELOW_THRESHOLD)
        is_possible = self._modality is Modality.VISUAL or _may_have_been_heard(word, audio)
        return Assessment(used, weight, score, None if is_possible else Rejection.NOT_HEARD)

    def _passes(self, word: str, score: float, used: Modality) -> bool:
        return score > self._model.calibrations[used].threshold + self._shifts.get(word, 0.0)

    def _fuse(self, word: int, candidate: Candidate, audio: Evidence, visual: Evidence) -> tuple[float, float] | None:
        """The weight of sound, and the score."""
        if self._model.weights:
            steadied = self._audio_reliability.push(candidate.stamp_ns, audio.reliability)
            weight = self._model.weights.audio_weight(steadied, visual.reliability)
            return weight, fused_score(word, weight, audio, visual)
        if self._model.three_streams and (stretch := self._history.stretch(candidate.start_ns, candidate.end_ns)):
            ratios, weight = self._model.three_streams.fuse(stretch)
            return weight, score_of(word, ratios.tolist())
        return None


def _may_have_been_heard(word: int, audio: Evidence | None) -> bool:
    """Silence is as unreliable as loud noise, so it gives the lips all the weight. Chewing must not move a robot."""
    return audio is not None and audio.log_likelihood_ratios[word] > MIN_AUDIO_RATIO


def _sense_score(word: int, evidence: Evidence | None) -> SenseScore | None:
    return SenseScore(score_of(word, evidence.log_likelihood_ratios), evidence.reliability) if evidence else None
