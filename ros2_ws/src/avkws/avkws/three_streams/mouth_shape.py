"""What the three classifiers observe of a face: the mouth's height, width and opening, as seen from the front."""

import cv2
import numpy as np

from avkws.frames import Frames
from avkws.units import Floats
from avkws.vision.landmarks import LIPS

# A generic adult face in millimetres, by dlib's landmark numbers: x to the picture's right, y down, z forwards.
# These points do not move in speech. The face's edges are far behind the rest, which steadies the pose.
_MIDLINE = {27: (0, -2, 14), 28: (0, 10, 21), 29: (0, 21, 28), 30: (0, 33, 35), 33: (0, 48, 23)}
_PAIRS = {(36, 45): (45, 0, -9), (39, 42): (16, 1, 0), (31, 35): (13, 45, 17), (0, 16): (72, 3, -65)}
RIGID_POINTS = _MIDLINE | {
    landmark: (side * x, y, z)
    for pair, (x, y, z) in _PAIRS.items()
    for landmark, side in zip(pair, (-1, 1), strict=True)
}
LIP_DEPTHS = np.array([6, 15, 21, 22, 21, 15, 6, 14, 19, 20, 19, 14, 7, 18, 19, 18, 7, 17, 18, 17], float)

_RIGID = np.array(list(RIGID_POINTS.values()), float)
_CENTRE = _RIGID.mean(axis=0)


def mouth_shape(landmarks: Floats) -> Floats:
    """Height and width in millimetres of the generic face, and the area between the lips in square millimetres."""
    rigid = landmarks[list(RIGID_POINTS)]
    centre = rigid.mean(axis=0)
    # The turn and zoom that best lay the generic face on the picture, with no perspective.
    affine = np.linalg.lstsq(_RIGID - _CENTRE, rigid - centre, rcond=None)[0]
    left, zooms, right = np.linalg.svd(affine, full_matrices=False)
    camera = zooms.mean() * left @ right
    # A lip's depth is taken from the generic face, which leaves two unknowns for its two coordinates.
    flattened = landmarks[LIPS] - centre - np.outer(LIP_DEPTHS - _CENTRE[2], camera[2])
    lips = flattened @ np.linalg.pinv(camera[:2])
    height, width = np.linalg.norm(lips[[3, 0]] - lips[[9, 6]], axis=1)
    return np.array([height, width, cv2.contourArea(lips[12:].astype(np.float32))], np.float32)


def observe_mouth(stamp_ns: int, landmarks: Floats) -> Frames:
    return Frames(np.array([stamp_ns]), mouth_shape(landmarks)[None])
