"""Judges typed words: the lips may rescue a command from noise, and can take none away."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from avkws.events import Candidate, Decision, Evidence, Kind, Modality, Rejection, Sense
from avkws.frames import Frames
from avkws.fusion.model import FusionModel
from avkws.fusion.rejection import Assessment, Judge, score_of
from avkws.fusion.trust import UNHEARD, Trust, cues_of
from avkws.typed.cues import SoundCues, ViewCues
from avkws.words.vocabulary import Keyword

FAR_BETTER = 2.5  # in log-odds
CLEAR_SNR_DB = 25.0  # what stands out this far from the noise needs no lips
BARELY_HEARD, LOUD_NOISE_DB = -3.0, -40.0
LIP_PRIOR, STILL = -6.0, 0.6  # the log-odds of a word before the lips are read; stillness frames a command


@dataclass(frozen=True)
class TypedFusion(FusionModel):
    trust: Trust | None = None
    keywords: Mapping[str, Keyword] = field(default_factory=dict)

    def kind_of(self, word: str) -> Kind:
        return self.keywords[word].kind

    def sensitivity_to(self, word: str) -> float:
        return self.keywords[word].sensitivity


class TypedJudge(Judge):
    _model: TypedFusion

    def is_rescued(self, decision: Decision) -> bool:
        return decision.audio is not None and not self._is_heard(decision, decision.audio.score)

    def needs_no_lips(self, candidate: Candidate) -> bool:
        word = self._model.words.index(candidate.keyword)
        return self._is_heard(candidate, score_of(word, candidate.evidence.log_likelihood_ratios))

    def observe(self, sense: Sense, observations: Frames) -> None:
        """They are for the visual spotter."""

    def _is_heard(self, word: Candidate | Decision, audio_score: float) -> bool:
        return word.proposed_by is Sense.AUDIO and self._passes(word.keyword, audio_score, Modality.AUDIO)

    def _assess(self, word: int, candidate: Candidate, audio: Evidence | None, visual: Evidence | None) -> Assessment:
        if audio is None:
            return self._by_sight(word, candidate.evidence)
        sound, as_command = SoundCues(*audio.cues), score_of(word, audio.log_likelihood_ratios)
        if visual is None or self._model.trust is None or self._is_heard(candidate, as_command):
            return self._ranked(word, Modality.AUDIO, 1.0, as_command, sound.said)
        heard, seen = np.array(audio.log_likelihood_ratios), np.array(visual.log_likelihood_ratios)
        heard[word] = sound.said
        fused, weight = self._model.trust.fuse(cues_of(audio, visual), heard, seen)
        said = float(fused[word])
        # Seeing a word does not make it a command, so what its surroundings cost it stays as it is.
        fused[word] -= sound.said - audio.log_likelihood_ratios[word]
        result = self._ranked(word, Modality.BOTH, float(weight), score_of(word, fused.tolist()), said)
        is_hidden = sound.snr_db < CLEAR_SNR_DB and (sound.said > BARELY_HEARD or sound.noise_db > LOUD_NOISE_DB)
        return result if result.rejection or is_hidden else result._replace(rejection=Rejection.NOT_HEARD)

    def _by_sight(self, word: int, visual: Evidence) -> Assessment:
        if self._modality is not Modality.VISUAL:
            return Assessment(Modality.VISUAL, 0.0, UNHEARD + LIP_PRIOR, Rejection.NOT_HEARD)
        odds = [ratio + LIP_PRIOR for ratio in visual.log_likelihood_ratios]
        label, score = self._model.words[word], score_of(word, odds)
        is_framed = self._model.keywords[label].anywhere or ViewCues(*visual.cues).stillness > STILL
        is_command = is_framed and self._passes(label, score, Modality.VISUAL)
        return self._ranked(word, Modality.VISUAL, 0.0, score if is_command else -np.inf, odds[word])

    def _ranked(self, word: int, used: Modality, weight: float, as_command: float, said: float) -> Assessment:
        """Among the candidates that are no commands, those that were likelier said still score higher."""
        score = max(as_command, -float(np.logaddexp(0, -said)))
        if self._passes(self._model.words[word], as_command, used):
            return Assessment(used, weight, as_command, None)
        in_talk = said > max(0, as_command + FAR_BETTER)
        return Assessment(used, weight, score, Rejection.IN_TALK if in_talk else Rejection.BELOW_THRESHOLD)
