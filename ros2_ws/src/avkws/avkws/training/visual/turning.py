"""Turns a face that was filmed from the front, as if it were painted on a cylinder."""

from dataclasses import replace

import cv2
import numpy as np

from avkws.events import VideoFrame
from avkws.units import Floats
from avkws.vision.landmarks import LEFT_EYE, NOSE_TIP, RIGHT_EYE

RADIUS, NOSE_LENGTH = 1.1, 0.35  # in eye distances


def turned(picture: VideoFrame, landmarks: Floats, yaw: float) -> tuple[VideoFrame, Floats]:
    """`yaw` is in radians."""
    right_x, left_x = landmarks[RIGHT_EYE, 0].mean(), landmarks[LEFT_EYE, 0].mean()
    middle, eyes = (right_x + left_x) / 2, left_x - right_x

    def moved(x: Floats, angle: float) -> Floats:
        before = np.arcsin(np.clip((x - middle) / (RADIUS * eyes), -1, 1))
        return middle + RADIUS * eyes * np.sin(np.clip(before + angle, -np.pi / 2, np.pi / 2))

    columns, rows = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in picture.pixels.shape[::-1]))
    pixels = cv2.remap(picture.pixels, moved(columns, -yaw).astype(np.float32), rows, cv2.INTER_LINEAR)
    points = np.column_stack([moved(landmarks[:, 0], yaw), landmarks[:, 1]])
    points[NOSE_TIP, 0] += NOSE_LENGTH * eyes * np.sin(yaw)
    return replace(picture, pixels=np.asarray(pixels, np.uint8)), points
