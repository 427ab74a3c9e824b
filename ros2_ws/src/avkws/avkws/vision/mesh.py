"""Follows faces with MediaPipe's detector and face mesh."""

import cmath
import os
import shlex
import sys
from itertools import count
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from avkws.errors import AvkwsError
from avkws.events import VideoFrame
from avkws.kernels import kernel
from avkws.units import END_OF_TIME, MILLISECOND, Floats, Pixels
from avkws.vision.mouth import cut
from avkws.vision.reader import Tracker

# Only the package's models are used, and later releases leave them out. tools/setup.sh runs this too.
INSTALL = "pip install --upgrade --no-deps --only-binary :all: --python-version 3.12 mediapipe==0.10.18"
DETECTION_PERIOD_NS, NEWCOMER_PERIOD_NS = 200 * MILLISECOND, 1000 * MILLISECOND  # with no face, and with one
STILL_GREYS, STILL_PERIOD_NS = 10, 3000 * MILLISECOND  # a scene that changes less is searched this seldom
MAX_FACES = 4
SAME_FACE = 0.25  # views whose centres are nearer than this share of their size
SIZE, ANCHOR_STRIDE = 192, 4  # both networks take a square of this many pixels
MARGIN = 1.5  # the mesh expects a square this much larger than the face
MIN_DETECTION, MIN_PRESENCE = 0.4, 0.0  # log-odds

# The points of the mesh that stand in for dlib's 68.
_JAW = (127, 234, 93, 132, 58, 136, 150, 176, 152, 400, 379, 365, 288, 361, 323, 454, 356)
_BROWS_AND_NOSE = (70, 63, 105, 66, 107, 336, 296, 334, 293, 300, 168, 197, 5, 4, 75, 97, 2, 326, 305)
_EYES = (33, 160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380)
_LIPS = (61, 39, 37, 0, 267, 269, 291, 405, 314, 17, 84, 181, 78, 82, 13, 312, 308, 317, 14, 87)
_POINTS = np.array([*_JAW, *_BROWS_AND_NOSE, *_EYES, *_LIPS])
_RIGHT_EYE_CORNER, _LEFT_EYE_CORNER = 33, 263


class _Network:
    def __init__(self, name: str) -> None:
        folder = Path(os.environ.get("AVKWS_MEDIAPIPE", Path(sys.prefix, "share", "avkws")))
        try:
            self._interpreter = Interpreter(str(folder / "mediapipe" / "modules" / f"{name}.tflite"), num_threads=1)
        except ValueError as error:
            command = f"{INSTALL} --target {shlex.quote(str(folder))}"
            raise AvkwsError(f"lip reading needs MediaPipe's face models: run '{command}'") from error
        self._is_allocated = False
        self._input = self._interpreter.get_input_details()[0]["index"]
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def run(self, square: Floats) -> list[Floats]:
        if not self._is_allocated:  # LiteRT announces this on standard error, which is noise until there is a picture
            self._interpreter.allocate_tensors()
            self._is_allocated = True
        cv2.cvtColor(square, cv2.COLOR_GRAY2RGB, self._interpreter.tensor(self._input)()[0])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(output) for output in self._outputs]


class _View(NamedTuple):
    """A square of the picture. Points are complex numbers here."""

    centre: complex
    step: complex  # from one pixel of the square to the next

    def shows_same_face(self, other: "_View") -> bool:
        return abs(self.centre - other.centre) < SAME_FACE * SIZE * max(abs(self.step), abs(other.step))


class MeshTracker(Tracker):
    def __init__(self) -> None:
        self._detector = _Network("face_detection/face_detection_full_range_sparse")
        self._mesh = _Network("face_landmark/face_landmark")
        self._detected_ns = -END_OF_TIME
        self._thumbnail: np.ndarray = np.zeros((24, 32), np.uint8)  # of the last picture that was searched
        self._views: dict[int, _View] = {}
        self._numbers = count(1)

    def faces(self, frame: VideoFrame) -> dict[int, Floats]:
        earlier, self._views = self._views, {}
        found = {n: self._keep(n, *seen) for n, view in earlier.items() if (seen := self._follow(frame.pixels, view))}
        if len(found) < len(earlier):  # a face that was lost for a moment leaves the scene as it was
            self._thumbnail = np.zeros_like(self._thumbnail)
        if self._is_worth_detecting(frame):
            for view in self._detected(frame.pixels):
                # From the detector's view the points are a little off, and would jump later.
                if (rough := self._follow(frame.pixels, view)) and (seen := self._follow(frame.pixels, rough[0])):
                    number = next(self._numbers)
                    found[number] = self._keep(number, *seen)
            for number in sorted(self._views, key=lambda n: -abs(self._views[n].step))[MAX_FACES:]:
                del self._views[number]
        return {number: found[number] for number in self._views}

    def _is_worth_detecting(self, frame: VideoFrame) -> bool:
        waited_ns = frame.stamp_ns - self._detected_ns
        if 0 <= waited_ns < (NEWCOMER_PERIOD_NS if self._views else DETECTION_PERIOD_NS):
            return False
        thumbnail = cv2.resize(cv2.resize(frame.pixels, (128, 96)), (32, 24), interpolation=cv2.INTER_AREA)
        is_still = cv2.norm(thumbnail, self._thumbnail, cv2.NORM_INF) < STILL_GREYS
        if is_still and 0 <= waited_ns < STILL_PERIOD_NS:
            return False
        self._detected_ns, self._thumbnail = frame.stamp_ns, thumbnail
        return True

    def _keep(self, number: int, view: _View, landmarks: Floats) -> Floats:
        self._views[number] = view
        return landmarks

    def _follow(self, pixels: Pixels, view: _View) -> tuple[_View, Floats] | None:
        """The next view and the landmarks, unless there is no face there or it is one that is followed already."""
        if any(map(view.shows_same_face, self._views.values())):
            return None
        square = cut(pixels, *view, SIZE, SIZE, max_fineness=1)  # as MediaPipe samples it
        mesh, presence = self._mesh.run(square / np.float32(255))
        if presence.item() < MIN_PRESENCE:
            return None
        centre, extent, turn, landmarks = _in_picture(mesh.reshape(-1, 3), *view)
        return _view_of(centre, extent, turn), landmarks

    def _detected(self, pixels: Pixels) -> list[_View]:
        """The largest first."""
        zoom = SIZE / max(pixels.shape)
        height, width = (max(1, round(side * zoom)) for side in pixels.shape)
        square = np.zeros((SIZE, SIZE), np.float32)
        square[:height, :width] = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)
        boxes, log_odds = (output[0] for output in self._detector.run(square / 127.5 - 1))
        views: list[_View] = []
        # Neighbouring anchors find the same face, and the surest of them is taken.
        for anchor in sorted(np.flatnonzero(log_odds > MIN_DETECTION), key=lambda n: -log_odds[n, 0]):
            row, column = divmod(anchor, SIZE // ANCHOR_STRIDE)
            offset, extent, right_eye, left_eye = boxes[anchor, :8].reshape(4, 2) @ [1, 1j] / zoom
            centre = complex(column + 0.5, row + 0.5) * ANCHOR_STRIDE / zoom + offset
            if not any(map((view := _view_of(centre, extent, _direction(right_eye, left_eye))).shows_same_face, views)):
                views.append(view)
        return sorted(views, key=lambda view: -abs(view.step))[:MAX_FACES]


@kernel("(f4[:, ::1], c16, c16)")
def _in_picture(mesh: Floats, centre: complex, step: complex) -> tuple[complex, complex, complex, Floats]:
    """The middle, the size and the turn of the box around a view's mesh, and its 68 landmarks."""
    points = centre + step * (mesh[:, 0] - SIZE / 2 + 1j * (mesh[:, 1] - SIZE / 2))
    turn = cmath.rect(1.0, cmath.phase(points[_LEFT_EYE_CORNER] - points[_RIGHT_EYE_CORNER]))
    upright, chosen = points * turn.conjugate(), points[_POINTS]
    low, high = complex(upright.real.min(), upright.imag.min()), complex(upright.real.max(), upright.imag.max())
    return (low + high) / 2 * turn, high - low, turn, np.column_stack((chosen.real, chosen.imag))


def _direction(start: complex, end: complex) -> complex:
    return cmath.rect(1, cmath.phase(end - start))


def _view_of(centre: complex, extent: complex, turn: complex) -> _View:
    return _View(complex(centre), complex(turn * MARGIN * max(extent.real, extent.imag) / SIZE))
