"""The first step of spotting: picks the peaks of each word's likelihood ratio."""

from typing import NamedTuple

import numpy as np

from avkws.frames import Frames, Recent
from avkws.kernels import kernel
from avkws.search.hmm import SenseModel
from avkws.search.viterbi import Viterbi
from avkws.units import END_OF_TIME, FRAME_NS, Floats, Integers

RISING, PROPOSED = 0, 1


class Proposal(NamedTuple):
    word: int
    start_ns: int
    end_ns: int
    due_ns: int
    ratio: float


class Proposer:
    """Searches one unbroken run of frames. A word is proposed where it explains them well beside the filler."""

    def __init__(self, model: SenseModel, ratios: Recent | None = None) -> None:
        """`ratios` is given each word's ratio to the filler, at each frame where it may end."""
        self._model, self._ratios = model, ratios
        self._floors = model.proposal_floors().astype(float)
        self._viterbi = Viterbi(model.hmms, model.entry_penalty, model.sums_paths)
        # For each word, its rising peak and the last that was proposed.
        self._peaks = np.full((len(self._floors), 2), -np.inf)
        self._spans_ns = np.zeros((len(self._floors), 2, 2), np.int64)

    def push(self, frames: Frames) -> list[Proposal]:
        frame_counts = self._viterbi.frame_count + 1 + np.arange(len(frames))
        exits = self._viterbi.advance(self._model.scorer.log_likelihoods(frames.values))
        ratios = exits.ratios()[:, : len(self._floors)]
        if self._ratios:
            self._ratios.add(Frames(frames.stamps_ns, ratios.astype(np.float32)))
        lengths = frame_counts[:, None] - exits.entry_frames
        return self._due(ratios, lengths, frames.stamps_ns + FRAME_NS)

    def flush(self) -> list[Proposal]:
        nothing = np.full((1, len(self._floors)), -np.inf)
        return self._due(nothing, np.zeros(nothing.shape, np.int64), np.array([END_OF_TIME]))

    def _due(self, ratios: Floats, lengths: Integers, ends_ns: Integers) -> list[Proposal]:
        model = self._model
        found = _follow_peaks(
            ratios,
            lengths,
            ends_ns,
            self._floors,
            model.max_word_frames,
            model.patience_ns,
            self._peaks,
            self._spans_ns,
        )
        return [
            Proposal(word, start_ns, end_ns, end_ns + model.patience_ns, ratio)
            for end_ns, word, start_ns, ratio in sorted(found)
        ]


@kernel("(f8[:, :], i8[:, :], i8[:], f8[:], i8, i8, f8[:, :], i8[:, :, :])")
def _follow_peaks(
    ratios: Floats,
    lengths: Integers,
    ends_ns: Integers,
    floors: Floats,
    max_frames: int,
    patience_ns: int,
    peaks: Floats,
    spans_ns: Integers,
) -> list[tuple[int, int, int, float]]:
    """The end, the word, the start and the ratio of each peak that has stood for `patience_ns`."""
    due = []
    for word, floor in enumerate(floors):
        peak, spans = peaks[word], spans_ns[word]
        for frame, end_ns in enumerate(ends_ns):
            ratio, start_ns = ratios[frame, word], end_ns - lengths[frame, word] * FRAME_NS
            is_fading_tail = peak[PROPOSED] >= ratio and 2 * start_ns < spans[PROPOSED, 0] + spans[PROPOSED, 1]
            if ratio > max(floor, peak[RISING]) and lengths[frame, word] <= max_frames and not is_fading_tail:
                peak[RISING], spans[RISING, 0], spans[RISING, 1] = ratio, start_ns, end_ns
            if peak[RISING] > -np.inf and spans[RISING, 1] + patience_ns <= end_ns:
                due.append((spans[RISING, 1], word, spans[RISING, 0], peak[RISING]))
                peak[PROPOSED], spans[PROPOSED], peak[RISING] = peak[RISING], spans[RISING], -np.inf
    return due
