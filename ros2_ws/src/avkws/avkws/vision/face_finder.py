"""dlib's face detector and its 68 regression landmarks."""

import os
import threading
from functools import cache
from pathlib import Path

import dlib
import numpy as np

from avkws.errors import AvkwsError
from avkws.units import Floats, Pixels

DEBIAN_LANDMARK_MODEL = "/usr/share/dlib/shape_predictor_68_face_landmarks.dat"


class FaceFinder:
    """Boxes are (left, top, right, bottom) in pixels."""

    def __init__(self, landmark_model: Path) -> None:
        if not landmark_model.is_file():
            raise AvkwsError(
                f"lip reading needs dlib's landmark model, and {landmark_model} is missing: "
                "run 'sudo apt install libdlib-data', or set AVKWS_LANDMARK_MODEL to a copy of that file"
            )
        try:
            self._predictor = dlib.shape_predictor(str(landmark_model))
        except RuntimeError as error:
            raise AvkwsError(f"{landmark_model} is not a dlib landmark model, or is damaged") from error
        self._detector = dlib.get_frontal_face_detector()
        self._detecting = threading.Lock()  # the detector keeps the picture inside itself while it scans

    def largest_face(self, pixels: Pixels) -> Floats | None:
        with self._detecting:
            faces = self._detector(np.ascontiguousarray(pixels))
        if not faces:
            return None
        face = max(faces, key=dlib.rectangle.area)
        return np.array([face.left(), face.top(), face.right(), face.bottom()], float)

    def landmarks(self, pixels: Pixels, box: Floats) -> Floats:
        """Shape (68, 2), as x and y."""
        shape = self._predictor(np.ascontiguousarray(pixels), dlib.rectangle(*map(round, box.tolist())))
        return np.array([(point.x, point.y) for point in shape.parts()], float)


@cache
def face_finder() -> FaceFinder:
    """One for the process, because the landmark model takes 100 MB."""
    return FaceFinder(Path(os.environ.get("AVKWS_LANDMARK_MODEL", DEBIAN_LANDMARK_MODEL)))
