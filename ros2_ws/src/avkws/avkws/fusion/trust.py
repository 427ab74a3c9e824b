"""How far to trust each sense about a typed word, from the cues that they give."""

from dataclasses import dataclass

import numpy as np

from avkws.events import Evidence
from avkws.logistic import logistic
from avkws.typed.cues import SoundCues, ViewCues
from avkws.units import Floats

CUE_COUNT = 11
MOST_LIP_WEIGHT = 1.5
UNHEARD = -7.0  # about the log-odds that sound gives a word that noise hides; distrust draws its score towards this
LIP_RANGE = (-6.0, 12.0)  # beyond it the lips' ratio says no more


def cues_of(audio: Evidence, visual: Evidence) -> Floats:
    """Shape (CUE_COUNT,), each of about unit size."""
    sound, view = SoundCues(*audio.cues), ViewCues(*visual.cues)
    heard, seen = (np.array(rhythm) - np.mean(rhythm) for rhythm in (audio.rhythm, visual.rhythm))
    in_step = heard @ seen / np.sqrt((heard @ heard + 0.05) * (seen @ seen + 0.05))
    return np.array(
        [
            4 * audio.reliability - 2,
            2 * np.log2(np.clip(sound.snr_db, 3, 40) / 10),
            5 * visual.reliability - 1.5,
            2 * np.log2(min(view.eye_pixels, 45) / 45),  # a larger face adds nothing to the crop
            -10 * max(0, view.turn - 0.1),
            -np.log1p(100 * view.shake),
            3 * in_step - 1,
            6 * (np.mean(visual.rhythm) - np.mean(audio.rhythm)),  # talk that is seen and not heard
            4 * view.familiarity**2 - 2,
            2 * np.log2(np.clip(sound.recent_snr_db, 5, 30) / 10),
            1,
        ]
    )


@dataclass(frozen=True)
class Trust:
    sound_weights: Floats  # (CUE_COUNT,)
    lip_weights: Floats  # (CUE_COUNT,)
    usual_lip_ratio: float  # one that speaks neither for a word nor against it

    def fuse(self, cues: Floats, heard: Floats, seen: Floats) -> tuple[Floats, Floats]:
        """Log-odds from those of sound and the lips' log-likelihood ratios, and the weight of sound from 0 to 1."""
        sound, lips = logistic(cues @ self.sound_weights), MOST_LIP_WEIGHT * logistic(cues @ self.lip_weights)
        fused = UNHEARD + sound * (heard - UNHEARD) + lips * (np.clip(seen, *LIP_RANGE) - self.usual_lip_ratio)
        return fused, sound / (sound + lips)
