"""Reads the words beside a keyword, as a run of phrases from a short list."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from avkws.search.viterbi import Viterbi
from avkws.typed.phrase import SILENCES, PhraseScorer, Way
from avkws.units import Floats

PHRASE_PENALTY = 4.0  # or a chain of short words would fit any talk
FRAME_BONUS = 0.15  # or silence would take the faint ends of words


class Span(NamedTuple):
    phrase: Way
    first: int
    end: int


class SideWords:
    def __init__(self, phrases: Sequence[Way]) -> None:
        self._phrases = phrases
        self._scorer = PhraseScorer(phrases, SILENCES, FRAME_BONUS)
        self._hmms = self._scorer.hmms(words=())  # with no words, all of them loop

    def read(self, columns: Floats, first: int, end: int) -> list[Span]:
        """The best account of these rows, however poor. Empty if it is silence."""
        if end <= first:
            return []
        exits = Viterbi(self._hmms, PHRASE_PENALTY).advance(self._scorer.log_likelihoods(columns[first:end]))
        spans, row = [], end - first
        while row > 0:
            best = int(np.argmax(exits.log_likelihoods[row - 1]))
            entry = int(exits.entry_frames[row - 1, best])
            if best < len(self._phrases):
                spans.append(Span(self._phrases[best], first + entry, first + row))
            row = entry
        return spans[::-1]
