"""Compares what the lips and the sound each make of the same moment: do they agree, and at what delay?"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from avkws.frames import Frames
from avkws.units import END_OF_TIME, FRAME_NS, MILLISECOND, Floats
from avkws.words.phones import STATE_COUNT
from avkws.words.visemes import VISEME_OF_STATE

STEP_FRAMES = 4
STEP_NS = STEP_FRAMES * FRAME_NS
MEAN_KEPT, SETTLING_STEPS = 0.85, 12  # what lasts longer than a syllable says nothing of the timing
STILL_ENERGY = 0.05  # keeps two streams that hardly move from agreeing

BEFORE_WORD_NS, EARLIER_NS = 300 * MILLISECOND, (900 * MILLISECOND, 400 * MILLISECOND)
LOOSE_STEPS = 3  # ordinary recordings are this far out of step
MIN_AGREEMENT, MIN_SPEECH, MAX_UNHEARD_TALK = 0.1, 0.3, 0.6

LAG_STEPS = 25  # a second either way
UPDATE_STEPS = 12
# Sound from this long before a picture's stamp has surely come, so the order of arrival cannot change the estimate.
SOUND_LEAD_NS = (LAG_STEPS + UPDATE_STEPS + 10) * STEP_NS
MEMORY_STEPS = 500  # of speech
# A correlation counts if it passes the first, and the second over the root of the seconds of speech.
MIN_CORRELATION, CHANCE_CORRELATION = 0.13, 0.5
CLEARLY_BETTER, MIN_CHANGE_NS = 1.1, 45 * MILLISECOND

_TO_VISEMES = np.eye(VISEME_OF_STATE.max() + 1, dtype=np.float32)[VISEME_OF_STATE, 1:]  # silence is left out


def visemes_of(probabilities: Floats) -> Floats:
    """Shape (frames, visemes), from rows that begin with the phone states."""
    return probabilities[:, :STATE_COUNT] @ _TO_VISEMES


class Agreement(NamedTuple):
    spoke: bool
    correlation: float


def agreement(heard: Frames, seen: Frames, start_ns: int, end_ns: int, offset_ns: int) -> Agreement:
    """Whether a face said what was heard over this stretch of the sound's time. Both streams are of visemes."""
    seen = seen.between(-END_OF_TIME, end_ns + offset_ns + STEP_NS)  # what has come after that depends on chance
    first_ns = start_ns - BEFORE_WORD_NS
    sound = _changes(heard, first_ns, (end_ns - first_ns) // STEP_NS)
    products, energies = _at_each_lag(sound, seen, first_ns + offset_ns, LOOSE_STEPS)
    correlation = float((products / np.sqrt(np.vdot(sound, sound) * energies + STILL_ENERGY)).max())
    earlier_ns = start_ns - EARLIER_NS[0], start_ns - EARLIER_NS[1]
    unheard_talk = _speech(seen, *earlier_ns, offset_ns) - _speech(heard, *earlier_ns)
    is_moving = _speech(seen, start_ns, end_ns, offset_ns) > MIN_SPEECH
    return Agreement(is_moving and correlation > MIN_AGREEMENT and unheard_talk < MAX_UNHEARD_TALK, correlation)


class OffsetEstimator:
    """How much later a picture is stamped than the sound of the same moment. None until the evidence is clear."""

    def __init__(self) -> None:
        self.offset_ns: int | None = None
        self._products, self._lip_energies = np.zeros((2, 2 * LAG_STEPS + 1))
        self._sound_energy = self._steps_of_speech = 0.0

    def add(self, heard: Frames, faces: list[Frames], start_ns: int) -> None:
        """Takes in the UPDATE_STEPS steps of sound from `start_ns`."""
        sound = _changes(heard, start_ns, UPDATE_STEPS)
        speech = np.minimum(np.square(sound).sum(axis=1) / STILL_ENERGY, 1).sum()
        kept = np.exp(-speech / MEMORY_STEPS)
        self._products *= kept
        self._lip_energies *= kept
        self._sound_energy = kept * self._sound_energy + np.vdot(sound, sound)
        self._steps_of_speech = kept * self._steps_of_speech + speech
        for seen in faces:
            products, energies = _at_each_lag(sound, seen, start_ns, LAG_STEPS)
            self._products += products
            self._lip_energies += energies * speech / UPDATE_STEPS
        self._choose(self._products / np.sqrt(self._sound_energy * self._lip_energies + STILL_ENERGY))

    def _choose(self, correlations: Floats) -> None:
        best, seconds = int(correlations[1:-1].argmax()) + 1, self._steps_of_speech * STEP_NS / 1e9
        before, peak, after = correlations[best - 1 : best + 2]
        if peak < max(MIN_CORRELATION, CHANCE_CORRELATION / np.sqrt(seconds + 1e-9), before, after):
            return
        lag = best - LAG_STEPS + (after - before) / (2 * (2 * peak - before - after) + 1e-9)
        current_ns = self.offset_ns or 0
        current = np.interp(current_ns / STEP_NS + LAG_STEPS, np.arange(len(correlations)), correlations)
        is_better = peak > CLEARLY_BETTER * current and abs(lag * STEP_NS - current_ns) > MIN_CHANGE_NS
        self.offset_ns = round(lag * STEP_FRAMES) * FRAME_NS if is_better else current_ns


def _speech(visemes: Frames, start_ns: int, end_ns: int, offset_ns: int = 0) -> float:
    stretch = visemes.between(start_ns + offset_ns, end_ns + offset_ns)
    return float(stretch.values.sum()) / max(1, len(stretch))


def _at_each_lag(sound: Floats, seen: Frames, start_ns: int, reach: int) -> tuple[Floats, Floats]:
    """The two senses' changes multiplied, and the lips' energy, from `reach` steps early to as many late."""
    shifted = sliding_window_view(
        _changes(seen, start_ns - reach * STEP_NS, len(sound) + 2 * reach), len(sound), axis=0
    )
    return np.einsum("lvs,sv->l", shifted, sound), np.einsum("lvs,lvs->l", shifted, shifted)


def _changes(visemes: Frames, start_ns: int, count: int) -> Floats:
    """Shape (count, visemes). Time that the stream lacks has no change."""
    wanted_ns = start_ns + np.arange(-SETTLING_STEPS * STEP_FRAMES, count * STEP_FRAMES) * FRAME_NS
    if not len(visemes):
        return np.zeros((count, _TO_VISEMES.shape[1]))
    rows = np.minimum(visemes.stamps_ns.searchsorted(wanted_ns - FRAME_NS // 2), len(visemes) - 1)
    is_known = np.abs(visemes.stamps_ns[rows[::STEP_FRAMES]] - wanted_ns[::STEP_FRAMES]) <= FRAME_NS
    steps = np.sqrt(visemes.values[rows].reshape(len(is_known), STEP_FRAMES, -1).mean(axis=1))
    weights = MEAN_KEPT ** np.arange(SETTLING_STEPS, -1, -1.0)
    means = sliding_window_view(steps, SETTLING_STEPS + 1, axis=0) @ (weights / weights.sum())
    return (steps[SETTLING_STEPS:] - means) * is_known[SETTLING_STEPS:, None]
