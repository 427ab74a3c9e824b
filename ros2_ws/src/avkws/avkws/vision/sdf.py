"""The shape difference feature: how distances between lip landmarks change."""

import numpy as np

from avkws.units import Floats

# Indices into dlib's 20 lip landmarks: the outer contour is 0 to 11 and the inner one 12 to 19.
_CENTRE = 20
WIDTH, HEIGHT = (0, 6), (3, 9)
_VERTICALS = [(1, 11), (2, 10), (4, 8), (5, 7), (13, 19), (14, 18), (15, 17)]
_OUTER_CONTOUR = [(landmark, _CENTRE) for landmark in range(12)]
_INNER_CONTOUR = [(landmark, _CENTRE) for landmark in range(12, 20)]
_PAIRS = np.array([WIDTH, HEIGHT, *_VERTICALS, *_OUTER_CONTOUR, *_INNER_CONTOUR])

DISTANCE_COUNT = len(_PAIRS)


def lip_distances(lips: Floats) -> Floats:
    """The paper's four sets of distances, from landmarks of shape (20, 2)."""
    points = np.vstack([lips, lips.mean(axis=0)])
    return np.linalg.norm(points[_PAIRS[:, 0]] - points[_PAIRS[:, 1]], axis=1)


def shape_differences(earlier: Floats, later: Floats) -> Floats:
    """Equation 3."""
    return np.abs(later - earlier)
