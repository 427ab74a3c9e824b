"""Streaming Viterbi search: a loop of filler HMMs runs all the time, and any HMM may branch off it."""

from typing import NamedTuple

import numba
import numpy as np

from avkws.search.hmm import HmmSet
from avkws.units import Floats, Integers


class Exits(NamedTuple):
    """The best paths that leave each HMM at each frame."""

    log_likelihoods: Floats  # (frames, HMMs), -inf where there is no such path
    entry_frames: Integers  # (frames, HMMs), counted from the start of the search
    filler: Floats  # (frames,) the best path made of fillers alone

    def ratios(self) -> Floats:
        """Shape (frames, HMMs): each log-likelihood less the filler's."""
        return self.log_likelihoods - np.where(self.filler > -np.inf, self.filler, 0.0)[:, None]


class Viterbi:
    def __init__(self, hmms: HmmSet, entry_penalty: float, sums_paths: bool = False) -> None:
        """With `sums_paths`, paths that meet add up, as in the forward algorithm. The best still gives the entry."""
        self._sums_paths = sums_paths
        self._bounds = hmms.bounds.astype(np.int64)
        self._word_count = len(hmms.words)
        self._log_stay = np.log(hmms.stay_probabilities, dtype=float)
        self._log_leave = np.log1p(-hmms.stay_probabilities, dtype=float)
        self._penalty = float(entry_penalty)
        self._paths = np.full(len(self._log_stay), -np.inf)
        self._entry_frames = np.zeros(len(self._log_stay), np.int64)
        self._filler = 0.0
        self.frame_count = 0

    def advance(self, log_likelihoods: Floats, enter_words: bool = True) -> Exits:
        """`log_likelihoods` has shape (frames, states). Without `enter_words`, no new word begins in them."""
        exits = Exits(
            *_advance(
                np.ascontiguousarray(log_likelihoods, np.float32),
                self._bounds,
                self._word_count,
                self._log_stay,
                self._log_leave,
                self._penalty,
                enter_words,
                self._sums_paths,
                self.frame_count,
                self._filler,
                self._paths,
                self._entry_frames,
            )
        )
        if len(log_likelihoods):
            self._filler = exits.filler[-1]
            self.frame_count += len(log_likelihoods)
        return exits


@numba.njit(cache=True, inline="always")
def _joined(first: float, second: float, sums_paths: bool) -> float:
    best = max(first, second)
    return best + np.log1p(np.exp(-abs(first - second))) if sums_paths and abs(first - second) < 10 else best


# The signature makes Numba compile at import, and so never in the middle of a live stream.
@numba.njit("(f4[:, ::1], i8[::1], i8, f8[::1], f8[::1], f8, b1, b1, i8, f8, f8[::1], i8[::1])", cache=True, nogil=True)
def _advance(
    log_likelihoods: Floats,
    bounds: Integers,
    word_count: int,
    log_stay: Floats,
    log_leave: Floats,
    penalty: float,
    enter_words: bool,
    sums_paths: bool,
    first_frame: int,
    filler: float,
    paths: Floats,
    entry_frames: Integers,
) -> tuple[Floats, Integers, Floats]:
    frame_count, hmm_count = len(log_likelihoods), len(bounds) - 1
    exits = np.empty((frame_count, hmm_count))
    exit_entry_frames = np.empty((frame_count, hmm_count), np.int64)
    fillers = np.empty(frame_count)
    for frame in range(frame_count):
        for hmm in range(hmm_count):
            first, last = bounds[hmm], bounds[hmm + 1] - 1
            entering = filler - penalty if enter_words or hmm >= word_count else -np.inf
            # Backwards, so that each state still sees its predecessor's path from the frame before.
            for state in range(last, first - 1, -1):
                arriving = entering if state == first else paths[state - 1] + log_leave[state - 1]
                staying = paths[state] + log_stay[state]
                if arriving > staying:
                    entry_frames[state] = first_frame + frame if state == first else entry_frames[state - 1]
                paths[state] = _joined(arriving, staying, sums_paths) + log_likelihoods[frame, state]
            exits[frame, hmm] = paths[last] + log_leave[last]
            exit_entry_frames[frame, hmm] = entry_frames[last]
        filler = -np.inf
        for leaving in exits[frame, word_count:]:
            filler = _joined(filler, leaving, sums_paths)
        fillers[frame] = filler
    return exits, exit_entry_frames, fillers
