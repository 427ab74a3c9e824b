"""Two-step spotting of typed words on the lips."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np

from avkws.audio.encoder import PAUSE, QUIET
from avkws.events import Evidence, Sense
from avkws.search.hmm import MAX_WORD_FRAMES, SenseModel
from avkws.search.rescoring import SLACK_NS, covering, ratios_over
from avkws.search.search import Place, Search
from avkws.typed.cues import ViewCues, rhythm_of
from avkws.typed.phrase import PHONE_LOOP, PhraseScorer, Way
from avkws.units import MILLISECOND, Floats
from avkws.vision.lip_network import LIKELIHOODS, PROBABILITIES, VIEW
from avkws.words.phones import STATE_COUNT, UNIT_STATES, UNITS

# Neighbouring frames come from the same few pictures, so each counts for little, and none can rule a word out.
FRAME_WEIGHT, FLOOR = 0.25, 0.02
ENTRY_PENALTY = float(np.log(len(UNITS)))  # the filler must choose each phone
WORTH_PROPOSING, IMPOSSIBLE = 2.0, -20.0
USUAL_PHONES = 3.5  # a longer word's ratio spreads further either way, so it is scaled to that of a word this long
STILL_NS = (150 * MILLISECOND, 450 * MILLISECOND)  # before the word; the lips get ready in the time between


class _LipScorer:
    def __init__(self, phrases: PhraseScorer) -> None:
        self._phrases = phrases
        self._mixtures = np.concatenate(
            [np.zeros((0, STATE_COUNT), np.float32), *(t.lips[1:-1] for t in phrases.templates)]
        ).T

    def log_likelihoods(self, features: Floats) -> Floats:
        likelihoods = features[:, LIKELIHOODS]
        likelihoods = likelihoods / likelihoods.max(axis=1, keepdims=True)
        scores = FRAME_WEIGHT * np.log(likelihoods + FLOOR)
        scores[:, [PAUSE, QUIET]] = IMPOSSIBLE  # the lips know one kind of silence
        states = self._phrases.by_phones(scores)
        if len(self._phrases.taught):
            states[:, self._phrases.taught] = FRAME_WEIGHT * np.log(likelihoods @ self._mixtures + FLOOR)
        return states


@dataclass(frozen=True)
class _Phrases(SenseModel):
    """Many phones look alike, so a word's ratio is to all the filler's paths together, not to its best."""

    sums_paths: ClassVar[bool] = True
    max_word_frames: ClassVar[int] = MAX_WORD_FRAMES

    @classmethod
    def of(cls, phrases: Sequence[Way], labels: tuple[str, ...], /, **more: Any) -> Self:
        scorer = PhraseScorer(phrases, PHONE_LOOP, frame_bonus=0.0)
        return cls(scorer.hmms(labels), _LipScorer(scorer), ENTRY_PENALTY, 1.0, **more)

    def proposal_floors(self) -> Floats:
        return np.full(len(self.hmms.words), WORTH_PROPOSING - ENTRY_PENALTY)


@dataclass(frozen=True)
class LipSense(_Phrases):
    ways: dict[str, list[Way]]  # by label
    known_pairs: np.ndarray

    def familiarity_of(self, label: str) -> float:
        units = self.ways[label][0].states[::UNIT_STATES] // UNIT_STATES
        return self.known_pairs[units[:-1], units[1:]].sum().item() / max(1, len(units) - 1)


class LipSearch(Search):
    _model: LipSense

    def __init__(self, model: LipSense) -> None:
        super().__init__(Sense.VISUAL, model)
        labels = model.hmms.words  # a keyword's ways of being said are neighbours
        self._scales = np.sqrt(USUAL_PHONES * UNIT_STATES / np.diff(model.hmms.bounds)[: len(labels)])
        self._first_ways = np.sort(np.unique(labels, return_index=True)[1])
        self._alone = cache(lambda label: _Phrases.of(model.ways[label], (label,) * len(model.ways[label])))

    def evidence(self, place: Place) -> Evidence | None:
        """Only the word itself is searched for again."""
        keyword, start_ns, end_ns = place
        if (window := covering(self.history, start_ns, end_ns)) is None:
            return None
        ways, first, count = (
            self._first_step_ratios(end_ns),
            self._model.hmms.words.index(keyword),
            len(self._model.ways[keyword]),
        )
        ways[first : first + count] = ratios_over(self._alone(keyword), window, start_ns, end_ns, 2 * SLACK_NS)[:count]
        ratios = np.maximum(np.maximum.reduceat((ways + ENTRY_PENALTY) * self._scales, self._first_ways), IMPOSSIBLE)
        before = self.history.between(start_ns - STILL_NS[1], start_ns - STILL_NS[0])
        after = self.history.between(end_ns + self._model.patience_ns // 2, end_ns + self._model.patience_ns)
        stillness = min(side.values[:, :UNIT_STATES].sum(axis=1).mean() if len(side) else 0 for side in (before, after))
        return Evidence(
            tuple(ratios.tolist()),
            reliability=float(window.values[:, PROBABILITIES].max(axis=1).mean()),
            cues=ViewCues._make(
                [*window.values[:, VIEW].mean(axis=0).tolist(), float(stillness), self._model.familiarity_of(keyword)]
            ),
            rhythm=rhythm_of(self.history.between(self.history.start_ns, end_ns).values[:, PROBABILITIES]),
        )
