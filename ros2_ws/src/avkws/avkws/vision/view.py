"""How good the view of a face is."""

import numpy as np

from avkws.units import Floats
from avkws.vision.landmarks import EYES_AND_NOSE, NOSE_TIP, centres_of


class ViewMeter:
    """Use a new one for each face."""

    def __init__(self) -> None:
        self._shape: np.ndarray | None = None

    def push(self, landmarks: Floats) -> tuple[float, float, float]:
        """The eyes' distance in pixels. Then, in that unit, how far the nose points aside and the landmarks shake."""
        _, right_eye, left_eye, _ = centres_of(landmarks)
        upright = (landmarks @ [1, 1j] - (right_eye + left_eye) / 2) / (left_eye - right_eye)
        previous, self._shape = self._shape, upright[EYES_AND_NOSE]
        shake = 0.0 if previous is None else float(np.abs(self._shape - previous).sum()) / len(previous)
        return abs(left_eye - right_eye), abs(upright[NOSE_TIP].real), shake
