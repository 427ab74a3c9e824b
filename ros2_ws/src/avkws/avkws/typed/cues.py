"""What each sense tells fusion of a stretch of time, besides its scores."""

from typing import NamedTuple

import numpy as np

from avkws.units import Floats
from avkws.words.phones import UNIT_STATES, UNITS

RHYTHM_STEPS, RHYTHM_FRAMES = 25, 4
_OPEN, _HALF_OPEN, _SHUT = "AA AE AH AO AW AY EH EY", "ER IH IY OW OY UH UW L R Y HH K G NG", "silence P B M F V"
_OPENING = np.repeat(
    [1 if u in _OPEN.split() else 0.6 if u in _HALF_OPEN.split() else 0 if u in _SHUT.split() else 0.35 for u in UNITS],
    UNIT_STATES,
)


class SoundCues(NamedTuple):
    said: float  # the log-odds that the proposed word was said, as a command or not
    snr_db: float
    noise_db: float  # relative to full scale
    recent_snr_db: float  # of the loudest sound of the last seconds: a faint word among clear ones is not hidden


class ViewCues(NamedTuple):
    eye_pixels: float
    turn: float
    shake: float
    stillness: float  # from 0 to 1, just before the word and just after
    familiarity: float  # the share of the word's pairs of phones that the lips were trained on


def rhythm_of(probabilities: Floats) -> tuple[float, ...]:
    """How open the mouth is, by these phone states, over the last second. Both senses agree if it is one talker."""
    opening = probabilities[-RHYTHM_STEPS * RHYTHM_FRAMES :] @ _OPENING
    padded = np.concatenate([np.zeros(RHYTHM_STEPS * RHYTHM_FRAMES - len(opening)), opening])
    return tuple(padded.reshape(RHYTHM_STEPS, RHYTHM_FRAMES).mean(axis=1).tolist())
