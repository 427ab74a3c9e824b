"""Streaming Viterbi search: a loop of filler HMMs runs all the time, and any HMM may branch off it."""

from typing import NamedTuple

import numba
import numpy as np

from avkws.kernels import kernel
from avkws.search.hmm import HmmSet
from avkws.units import Floats, Integers

# What the weaker of two paths adds to the stronger, by the gap between them. Interpolating is out by 0.00001 at most.
_MAX_GAP, _STEPS_PER_NAT = 10, 64
_GAINS = np.log1p(np.exp(-np.arange(_MAX_GAP * _STEPS_PER_NAT + 1) / _STEPS_PER_NAT))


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
    best, gap = max(first, second), abs(first - second)
    if not (sums_paths and gap < _MAX_GAP):
        return best
    place = gap * _STEPS_PER_NAT
    step = int(place)
    return best + _GAINS[step] + (place - step) * (_GAINS[step + 1] - _GAINS[step])


@kernel("(f4[:, ::1], i8[::1], i8, f8[::1], f8[::1], f8, b1, b1, i8, f8, f8[::1], i8[::1])")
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
    arriving, arriving_entries = np.empty_like(paths), np.empty_like(entry_frames)
    for frame in range(frame_count):
        # Plain loops over all the states, which the compiler can vectorise.
        for state in range(len(paths) - 1):
            arriving[state + 1], arriving_entries[state + 1] = paths[state] + log_leave[state], entry_frames[state]
        for hmm in range(hmm_count):
            arriving[bounds[hmm]] = filler - penalty if enter_words or hmm >= word_count else -np.inf
            arriving_entries[bounds[hmm]] = first_frame + frame
        for state in range(len(paths)):
            staying, entry, other_entry = paths[state] + log_stay[state], entry_frames[state], arriving_entries[state]
            entry_frames[state] = other_entry if arriving[state] > staying else entry
            paths[state] = _joined(arriving[state], staying, sums_paths) + log_likelihoods[frame, state]
        for hmm in range(hmm_count):
            last = bounds[hmm + 1] - 1
            exits[frame, hmm], exit_entry_frames[frame, hmm] = paths[last] + log_leave[last], entry_frames[last]
        filler = -np.inf
        for leaving in exits[frame, word_count:]:
            filler = _joined(filler, leaving, sums_paths)
        fillers[frame] = filler
    return exits, exit_entry_frames, fillers
