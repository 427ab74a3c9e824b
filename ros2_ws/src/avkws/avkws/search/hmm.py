"""One sense's model: left-to-right HMMs, and the scorer that gives their states' likelihoods."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from avkws.units import MILLISECOND, Floats, Integers

MAX_WORD_FRAMES = 400  # no model follows a word for longer


class Scorer(Protocol):
    def log_likelihoods(self, features: Floats) -> Floats:
        """Shape (frames, states) from (frames, features)."""


@dataclass(frozen=True)
class HmmSet:
    """Whole-word HMMs, then the sub-word HMMs of the filler. HMM i has states bounds[i] to bounds[i + 1] - 1."""

    words: tuple[str, ...]
    bounds: Integers  # (HMMs + 1,)
    stay_probabilities: Floats  # (states,) a state that does not stay passes to the next


@dataclass(frozen=True)
class SenseModel:
    hmms: HmmSet
    scorer: Scorer
    entry_penalty: float  # log-likelihood that a path pays for each HMM it enters
    scale: float  # log-likelihood ratios are divided by this, which puts both senses on one scale

    patience_ns: ClassVar[int] = 100 * MILLISECOND  # a peak is proposed when it has stood for this long
    max_word_frames: ClassVar[int] = 200
    sums_paths: ClassVar[bool] = False

    def notices(self) -> list[str]:
        """What the user should know about the words that they chose."""
        return []

    def texts_of(self, word: str) -> tuple[str, ...]:
        """What people say to give this keyword."""
        return (word,)

    def proposal_floors(self) -> Floats:
        """For each word, the ratio to the filler above which it is proposed."""
        return np.zeros(len(self.hmms.words))
