from dataclasses import replace

import cv2
import numpy as np
import pytest

from avkws.errors import AvkwsError
from avkws.vision.activity import LipActivity
from avkws.vision.face_finder import DEBIAN_LANDMARK_MODEL, FaceFinder, face_finder
from avkws.vision.tracker import FaceTracker
from support.faces import mouths_in


def moved(picture, degrees=0, zoom=1, right=0):
    transform = cv2.getRotationMatrix2D((180, 144), degrees, zoom) + np.array([[0, 0, 140 + right], [0, 0, 96]])
    return replace(picture, pixels=cv2.warpAffine(picture.pixels, transform, (640, 480)))


def test_the_crop_is_the_same_for_a_larger_tilted_face(pictures, mouths):
    for plain, other in zip(mouths, mouths_in([moved(p, degrees=10, zoom=1.6) for p in pictures]), strict=True):
        assert other.crop.shape == (80, 100)
        assert np.corrcoef(plain.crop.ravel(), other.crop.ravel())[0, 1] > 0.75
        assert np.abs(plain.lips - other.lips).mean() < 0.03


def test_a_moving_face_is_followed_between_detections(pictures):
    tracker = FaceTracker(face_finder())
    shifts = 6 * np.arange(25)
    frames = [replace(moved(pictures[0], right=x), stamp_ns=p.stamp_ns) for x, p in zip(shifts, pictures, strict=False)]
    assert np.ptp([tracker.push(frame)[:, 0].mean() for frame in frames] - shifts) < 3


def test_a_still_face_in_sensor_noise_gives_a_steady_crop_and_no_activity(pictures, rng):
    still = pictures[0].pixels
    noisy = [
        replace(p, pixels=np.clip(still + rng.normal(0, 3, still.shape), 0, 255).astype(np.uint8)) for p in pictures
    ]
    mouths, activity = mouths_in(noisy), LipActivity()
    crops = [mouth.crop.astype(float) for mouth in mouths]
    window = cv2.createHanningWindow((100, 80), cv2.CV_64F)
    assert (
        np.std([cv2.phaseCorrelate(crops[0].copy(), crop.copy(), window)[0] for crop in crops[1:]], axis=0).max() < 0.7
    )
    assert not any(map(activity.is_moving, mouths))


def test_speaking_lips_are_active(mouths):
    activity = LipActivity()
    assert np.mean([activity.is_moving(mouth) for mouth in mouths][25:50]) > 0.8


def test_a_face_that_leaves_is_lost_and_then_found_again(pictures):
    tracker = FaceTracker(face_finder())
    frames = [replace(p, pixels=np.zeros_like(p.pixels)) if 20 <= i < 40 else p for i, p in enumerate(pictures)]
    seen = [tracker.push(frame) is not None for frame in frames]
    assert all(seen[:20] + seen[45:])
    assert not any(seen[25:40])


def test_a_missing_or_damaged_landmark_model_is_explained(tmp_path):
    with pytest.raises(AvkwsError, match="apt install libdlib-data"):
        FaceFinder(tmp_path / "none.dat")
    with open(DEBIAN_LANDMARK_MODEL, "rb") as whole:
        (tmp_path / "cut.dat").write_bytes(whole.read(1000))
    with pytest.raises(AvkwsError, match="damaged"):
        FaceFinder(tmp_path / "cut.dat")
