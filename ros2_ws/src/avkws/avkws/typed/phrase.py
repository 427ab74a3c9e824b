"""One way to say a phrase, as a chain of the network's phone states."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from avkws.audio.encoder import GAP, LIKENESS, PAUSE, silence_in
from avkws.enrolled.template import Template
from avkws.search.hmm import HmmSet
from avkws.units import Floats, Integers
from avkws.words.phones import SILENCE, STATE_COUNT, UNIT_STATES, UNITS, Spoken, states_in

PAR_SIMILARITY, SHARPNESS = 0.45, 3.0  # a frame this like a taught state does as well there as in the filler


@dataclass(frozen=True)
class Phrase:
    text: str
    spoken: Spoken
    embeddings: Floats = field(compare=False)  # (words, EMBEDDING_SIZE)
    whole_word_column: int = 0  # 0 if the network does not know it whole

    @cached_property
    def states(self) -> Integers:
        return np.array([state for word in self.spoken for state in states_in(word)], np.int64)

    @cached_property
    def may_rest(self) -> np.ndarray:
        """Whether each state may be followed by a silence: the last of any word but the last."""
        flags = np.zeros(len(self.states), np.bool_)
        flags[np.cumsum([len(word) for word in self.spoken])[:-1] * UNIT_STATES - 1] = True
        return flags

    @property
    def phone_count(self) -> int:
        return len(self.states) // UNIT_STATES


@dataclass(frozen=True, eq=False)
class TaughtPhrase:
    """Stands wherever a typed phrase can, with states of its own."""

    text: str
    template: Template
    spoken: Spoken = ()

    @property
    def states(self) -> Integers:
        """The phone state nearest to each."""
        return self.template.lips[1:-1].argmax(axis=1)

    @property
    def may_rest(self) -> np.ndarray:
        return np.zeros(len(self.states), np.bool_)


Way = Phrase | TaughtPhrase


class PhraseScorer:
    """Picks each HMM state's column out of the network's output: the phrases' states, then the fillers'."""

    def __init__(self, phrases: Sequence[Way], fillers: Sequence[Sequence[int]], frame_bonus: float) -> None:
        self._frame_bonus = frame_bonus
        chains = [*(phrase.states for phrase in phrases), *map(np.array, fillers)]
        self._columns = np.concatenate(chains)
        self._resting = np.flatnonzero(np.concatenate([phrase.may_rest for phrase in phrases]))
        self._phrase_states = sum(len(phrase.states) for phrase in phrases)
        self._bounds = np.cumsum([0, *map(len, chains)])
        self.templates = [phrase.template for phrase in phrases if isinstance(phrase, TaughtPhrase)]
        self.taught = np.flatnonzero([isinstance(p, TaughtPhrase) for p in phrases for _ in p.states])

    @cached_property
    def _likeness(self) -> Floats:
        return np.ascontiguousarray(np.concatenate([template.likeness[1:-1] for template in self.templates]).T)

    def hmms(self, words: tuple[str, ...]) -> HmmSet:
        """Staying is as likely as leaving, since the network knows how long a state lasts."""
        return HmmSet(words, self._bounds, np.full(len(self._columns), 0.5))

    def log_likelihoods(self, features: Floats) -> Floats:
        scores = self.by_phones(features)
        if self.templates:
            gains = SHARPNESS * (features[:, LIKENESS] @ self._likeness - PAR_SIMILARITY)
            gains -= np.maximum(gains + 0.1, 0) * silence_in(features)[:, None]  # or a word would spread into a pause
            scores[:, self.taught] = gains + features[:, :STATE_COUNT].max(axis=1, keepdims=True)
        return scores

    def by_phones(self, features: Floats) -> Floats:
        scores = features.take(self._columns, axis=1)
        scores[:, : self._phrase_states] += self._frame_bonus
        if len(self._resting):
            silence = np.logaddexp(features[:, GAP], features[:, PAUSE])
            scores[:, self._resting] = np.maximum(scores[:, self._resting], silence[:, None])
        return scores


SILENCES = [[state] for state in SILENCE]
PHONE_LOOP = [*SILENCES, *(states_in([phone]) for phone in UNITS[1:])]
