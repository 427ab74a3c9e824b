"""Follows one face, so that the costly detector runs a few times a second and mostly on a small patch."""

import cv2
import numpy as np

from avkws.events import VideoFrame
from avkws.units import MILLISECOND, Floats, Pixels
from avkws.vision.face_finder import FaceFinder
from avkws.vision.landmarks import EYES_AND_NOSE
from avkws.vision.reader import Tracker

DETECTION_PERIOD_NS = 200 * MILLISECOND
SEARCH_PIXELS = 640 * 480  # larger pictures are shrunk to this area for a full search
CHECK_FACE_WIDTH = 90  # just above the 80 pixels that the detector needs
CHECK_PATCH_WIDTH = 160
BOX_INERTIA = 0.8  # the detector's boxes jump by several pixels, and the landmarks would jump with them


class FaceTracker(Tracker):
    def __init__(self, finder: FaceFinder) -> None:
        self._finder = finder
        self._detected_ns: int | None = None
        self._box: Floats | None = None
        self._box_from_anchor: Floats | None = None

    def faces(self, frame: VideoFrame) -> dict[int, Floats]:
        confirmed = None
        if self._detected_ns is None or not 0 <= frame.stamp_ns - self._detected_ns < DETECTION_PERIOD_NS:
            self._detected_ns = frame.stamp_ns
            confirmed = None if self._box is None else self._check(frame.pixels, self._box)
            if confirmed is None:
                self._box, self._box_from_anchor = self._search(frame.pixels), None
        if self._box is None:
            return {}
        landmarks = self._finder.landmarks(frame.pixels, self._box)
        anchor = np.tile(landmarks[EYES_AND_NOSE].mean(axis=0), 2)
        if self._box_from_anchor is None:
            self._box_from_anchor = self._box - anchor
        elif confirmed is not None:
            self._box_from_anchor = BOX_INERTIA * self._box_from_anchor + (1 - BOX_INERTIA) * (confirmed - anchor)
        self._box = anchor + self._box_from_anchor
        return {1: landmarks}

    def _search(self, pixels: Pixels) -> Floats | None:
        zoom = min(1.0, (SEARCH_PIXELS / pixels.size) ** 0.5)
        shrunk = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        found = self._finder.largest_face(np.asarray(shrunk, np.uint8))
        return None if found is None else found / zoom

    def _check(self, pixels: Pixels, box: Floats) -> Floats | None:
        """Look for the face only around where it should be."""
        zoom = CHECK_FACE_WIDTH / (box[2] - box[0])
        shift = CHECK_PATCH_WIDTH / 2 - zoom * (box[:2] + box[2:]) / 2
        patch = cv2.warpAffine(pixels, np.column_stack([zoom * np.eye(2), shift]), (CHECK_PATCH_WIDTH,) * 2)
        found = self._finder.largest_face(np.asarray(patch, np.uint8))
        return None if found is None else (found - np.tile(shift, 2)) / zoom
