"""Tells moving lips from still ones."""

from collections import deque
from math import dist

from avkws.units import MILLISECOND
from avkws.vision.mouth import Mouth
from avkws.vision.sdf import HEIGHT

WINDOW_NS = 500 * MILLISECOND
MIN_DEVIATION = 0.015  # of the mouth's height, in eye distances; landmark jitter stays below it


class LipActivity:
    def __init__(self) -> None:
        self._heights: deque[tuple[int, float]] = deque()

    def is_moving(self, mouth: Mouth) -> bool:
        self._heights.append((mouth.stamp_ns, dist(*(mouth.lips[landmark] for landmark in HEIGHT))))
        while self._heights[0][0] < mouth.stamp_ns - WINDOW_NS:
            self._heights.popleft()
        mean = sum(height for _, height in self._heights) / len(self._heights)
        return sum((height - mean) ** 2 for _, height in self._heights) / len(self._heights) > MIN_DEVIATION**2
