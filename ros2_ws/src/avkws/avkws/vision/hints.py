"""Describes the faces in a picture, and says what keeps their lips from being read."""

from math import atan, tan

import cv2

from avkws.events import Face, Hint, View
from avkws.units import END_OF_TIME, MILLISECOND, Floats, Pixels
from avkws.vision.landmarks import LIPS
from avkws.vision.reader import FaceReading, LipReading

DEFAULT_FIELD_OF_VIEW_DEG = 60.0
MIN_BRIGHTNESS, MIN_EYE_PIXELS, MAX_TURN = 20, 16.0, 0.3
MAX_PERIOD_NS = 130 * MILLISECOND
STEADY_NS = 500 * MILLISECOND  # a hint is given when it has held for this long
ADVICE = {
    Hint.OK: "found a face; reading its lips",
    Hint.NO_PICTURES: "no pictures; spotting by sound alone",
    Hint.NO_FACE: "no face; spotting by sound alone",
    Hint.TOO_DARK: "too dark to read lips",
    Hint.TOO_SMALL: "the face is too small to read; come closer",
    Hint.TURNED_AWAY: "the face is turned away",
    Hint.TOO_SLOW: "too few pictures a second to read lips",
}


def bearing_of(x: float, picture_width: int, field_of_view_rad: float) -> float:
    return atan((1 - 2 * x / picture_width) * tan(field_of_view_rad / 2))


def is_dark(pixels: Pixels) -> bool:
    return cv2.mean(pixels[::8])[0] < MIN_BRIGHTNESS


class Hinter:
    def __init__(self, field_of_view_rad: float) -> None:
        self._field_of_view_rad = field_of_view_rad
        self._previous_ns = self._since_ns = -END_OF_TIME
        self._latest = Hint.NO_FACE
        self._steady: Hint | None = None

    def view_of(self, reading: LipReading, pixels: Pixels) -> View:
        is_slow = reading.end_ns - self._previous_ns > MAX_PERIOD_NS and self._steady is not None
        faces = tuple(self._face(number, face, reading.picture_width) for number, face in reading.faces.items())
        if faces:
            hint = max(faces, key=lambda face: face.eye_pixels).hint
            hint = Hint.TOO_SLOW if hint is Hint.OK and is_slow else hint
        else:
            hint = Hint.TOO_DARK if is_dark(pixels) else Hint.NO_FACE
        if hint is not self._latest:
            self._latest, self._since_ns = hint, reading.end_ns
        if self._steady is None or abs(reading.end_ns - self._since_ns) >= STEADY_NS:
            self._steady = hint
        self._previous_ns = reading.end_ns
        return View(reading.end_ns, faces, self._steady)

    def _face(self, number: int, face: FaceReading, picture_width: int) -> Face:
        eye_pixels, turn, _ = face.mouth.view
        faults = {
            Hint.TOO_DARK: is_dark(face.mouth.crop),
            Hint.TURNED_AWAY: turn > MAX_TURN,
            Hint.TOO_SMALL: eye_pixels < MIN_EYE_PIXELS,
        }
        box, hint = _box(face.landmarks), next((hint for hint, holds in faults.items() if holds), Hint.OK)
        bearing_rad = bearing_of((box[0] + box[2]) / 2, picture_width, self._field_of_view_rad)
        return Face(number, bearing_rad, box, _box(face.landmarks[LIPS]), float(eye_pixels), hint)


def _box(points: Floats) -> tuple[int, ...]:
    xs, ys = points.T.tolist()
    return round(min(xs)), round(min(ys)), round(max(xs)), round(max(ys))
