"""The parts of a face among its 68 landmarks."""

import numpy as np

from avkws.units import Floats

RIGHT_EYE = slice(36, 42)
LEFT_EYE = slice(42, 48)
EYES_AND_NOSE = slice(27, 48)
NOSE_TIP = 30
LIPS = slice(48, 68)

# Averages the landmarks of each of these parts.
_PARTS = (EYES_AND_NOSE, RIGHT_EYE, LEFT_EYE, LIPS)
_AVERAGING = np.stack([np.eye(68)[part].mean(axis=0) for part in _PARTS])


def centres_of(landmarks: Floats) -> list[complex]:
    """Of the eyes and nose together, the right eye, the left eye and the lips."""
    return [complex(x, y) for x, y in (_AVERAGING @ landmarks).tolist()]
