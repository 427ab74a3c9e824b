"""Aligns the face and cuts out a steady 100x80 picture of the mouth."""

from dataclasses import dataclass, replace
from math import exp

import cv2
import numpy as np

from avkws.events import VideoFrame
from avkws.units import MILLISECOND, Floats, Pixels
from avkws.vision.landmarks import LIPS, centres_of
from avkws.vision.view import ViewMeter

CROP_WIDTH, CROP_HEIGHT = 100, 80
EYE_DISTANCE = 80  # in pixels of the crop

# The crop follows the head at once, but its tilt, its zoom and the mouth's place in the face settle slowly.
# Landmark jitter then leaves it still, and an opening jaw moves within it.
HEAD_SETTLING_NS = 20 * MILLISECOND
SHAPE_SETTLING_NS = 1000 * MILLISECOND


@dataclass(frozen=True)
class Mouth:
    stamp_ns: int
    lips: Floats  # (20, 2) landmarks, in units of the distance between the eyes
    crop: Pixels  # (80, 100)
    view: tuple[float, float, float] = (EYE_DISTANCE, 0.0, 0.0)  # as ViewMeter gives it


class MouthCropper:
    """Use a new one for each face. Points are complex numbers here: a product turns and zooms them."""

    def __init__(self) -> None:
        self._previous_ns: int | None = None
        self._head = self._eye_line = self._mouth_from_head = 0j
        self._view = ViewMeter()

    def push(self, frame: VideoFrame, landmarks: Floats) -> Mouth:
        elapsed_ns = np.inf if self._previous_ns is None else frame.stamp_ns - self._previous_ns
        self._previous_ns = frame.stamp_ns
        quickly, slowly = 1 - exp(-elapsed_ns / HEAD_SETTLING_NS), 1 - exp(-elapsed_ns / SHAPE_SETTLING_NS)

        head, right_eye, left_eye, mouth = centres_of(landmarks)
        self._head += quickly * (head - self._head)
        self._eye_line += slowly * (left_eye - right_eye - self._eye_line)
        self._mouth_from_head += slowly * ((mouth - head) / self._eye_line - self._mouth_from_head)

        centre = self._head + self._mouth_from_head * self._eye_line
        lips = (landmarks[LIPS] @ [1, 1j] - centre) / self._eye_line
        crop = cut(frame.pixels, centre, self._eye_line / EYE_DISTANCE, CROP_WIDTH, CROP_HEIGHT)
        return Mouth(frame.stamp_ns, lips[:, None].view(float), crop, self._view.push(landmarks))


def at_resolution(mouth: Mouth, width: int) -> Mouth:
    """The crop as it would look with only `width` pixels across."""
    small = cv2.resize(mouth.crop, (width, width * CROP_HEIGHT // CROP_WIDTH), interpolation=cv2.INTER_AREA)
    eye_pixels, turn, shake = mouth.view
    view = min(eye_pixels, EYE_DISTANCE * width / CROP_WIDTH), turn, shake
    return replace(mouth, crop=np.asarray(cv2.resize(small, (CROP_WIDTH, CROP_HEIGHT)), np.uint8), view=view)


def cut(pixels: Pixels, centre: complex, step: complex, width: int, height: int, max_fineness: int = 8) -> Pixels:
    """`step` is how far in the picture one pixel to the right in the crop is."""
    # A large face is sampled finely and then averaged down, since plain sampling would alias.
    fineness = min(max(round(abs(step)), 1), max_fineness)
    fine_size, step = (width * fineness, height * fineness), step / fineness
    corner = centre - step * (complex(*fine_size) - 1 - 1j) / 2
    to_picture = np.array([[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    fine = cv2.warpAffine(pixels, to_picture, fine_size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(
        fine if fineness == 1 else cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA), np.uint8
    )
