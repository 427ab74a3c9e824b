"""A taught word: a chain of states, each with how it sounds and how it looks."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from avkws.audio.encoder import AFTER_FRAMES, GAP, LIKENESS, PAUSE, PAUSE_FRAMES, QUIET, silence_in
from avkws.kernels import kernel
from avkws.units import Floats, Integers
from avkws.words.phones import STATE_COUNT

STATE_FRAMES = 4
MIN_STATE_FRAMES, MAX_STATE_FRAMES = STATE_FRAMES // 2, STATE_FRAMES * 2
EARLIER_FRAMES, END_FRAMES = 20, 12  # how far a match may begin before a proposal, and end before its last row

# From these numbers of spoken states to the similarity at which it is as likely as not. Short words match by chance.
PAR = ((8, 20), (0.662, 0.582))
SLOPE = 35.0
UNFRAMED_DOUBT = 1.0  # in log-odds, for each side on which no pause is asked for
NO_PAUSE_BEFORE, NO_PAUSE_AFTER = 4.0, 8.0


@dataclass(frozen=True)
class Template:
    """The first and last state are the silence around the word."""

    likeness: Floats  # (states, LIKENESS_SIZE) unit vectors
    lips: Floats  # (states, STATE_COUNT) each state as a mixture of the phone states that the lips know

    @cached_property
    def _par(self) -> float:
        phones = self.likeness[:, -STATE_COUNT:]
        return float(np.interp(np.count_nonzero(phones[:, GAP] < np.linalg.norm(phones, axis=1) / 2), *PAR))

    def log_odds(self, columns: Floats, first: int, end: int) -> Floats | None:
        """As the verifier's: for each value of `Pauses`. None if the rows are too few."""
        start, stop = max(0, first - EARLIER_FRAMES), min(end + AFTER_FRAMES, len(columns))
        if (found := match(self.likeness, columns[start:stop, LIKENESS])) is None:
            return None
        said = SLOPE * (found.similarity - self._par)
        begun = start + found.edges[1]
        lead = columns[max(0, begun - PAUSE_FRAMES) : max(0, begun - 2 * STATE_FRAMES)]
        before = NO_PAUSE_BEFORE * (1 - silence_in(lead).min(initial=1)) ** 2
        after = NO_PAUSE_AFTER * (1 - np.exp(columns[stop - 1, [PAUSE, QUIET]]).sum()) ** 4
        return said - np.array([2 * UNFRAMED_DOUBT, before + UNFRAMED_DOUBT, after + UNFRAMED_DOUBT, before + after])


class Match(NamedTuple):
    similarity: float  # the mean over the states, from -1 to 1
    edges: Integers  # (states + 1,) the row at which each begins


def match(states: Floats, rows: Floats, end_frames: int = END_FRAMES) -> Match | None:
    """The best alignment that ends within `end_frames` of the last row."""
    similarity, edges = _align(np.ascontiguousarray(rows @ states.T, np.float32), end_frames)
    return Match(similarity, edges) if similarity > -np.inf else None


@kernel("(f4[:, ::1], i8)")
def _align(similarities: Floats, end_frames: int) -> tuple[float, Integers]:
    frames, states = similarities.shape
    totals, lengths = np.zeros(frames + 1), np.zeros((states, frames + 1), np.int64)
    for state in range(states):
        for end in range(frames, -1, -1):  # backwards, so that the totals before it are still the last state's
            best, covered = -np.inf, 0.0
            for length in range(1, min(MAX_STATE_FRAMES, end) + 1):
                covered += similarities[end - length, state]
                if length >= MIN_STATE_FRAMES and totals[end - length] + covered / length > best:
                    best, lengths[state, end] = totals[end - length] + covered / length, length
            totals[end] = best
    edges, earliest = np.zeros(states + 1, np.int64), max(0, frames - end_frames)
    edges[states] = earliest + totals[earliest:].argmax()
    for state in range(states - 1, -1, -1):
        edges[state] = edges[state + 1] - lengths[state, edges[state + 1]]
    return totals[edges[states]] / states, edges
