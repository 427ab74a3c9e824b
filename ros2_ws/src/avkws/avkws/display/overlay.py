"""Draws the picture with its faces, and below it the last few seconds."""

from itertools import pairwise, takewhile
from math import degrees

import cv2
import numpy as np

from avkws.display.trace import QUIETEST_DB, Trace
from avkws.events import Decision, Face, Hint, Sense, VideoFrame
from avkws.units import SECOND, Pixels

WIDTH, PICTURE_HEIGHT, HEIGHT = 640, 400, 600
SHOWN_NS, KEPT = 5 * SECOND, 1000
CROP_SIZE = (100, 80)
# The rows of the strip, from the top of the whole drawing.
WORDS, REJECTED, LEVEL_TOP, LEVEL_BOTTOM, WEIGHT = 425, 450, 485, 540, 590
SPEECH_ROWS = {Sense.AUDIO: 550, Sense.VISUAL: 565}
MARGIN = 60
WHITE, GREY, GREEN, AMBER, BLUE = (255, 255, 255), (140, 140, 140), (90, 220, 90), (0, 170, 255), (255, 170, 80)  # BGR


def drawn(trace: Trace, frame: VideoFrame | None, now_ns: int) -> Pixels:
    """Shape (HEIGHT, WIDTH, 3), as blue, green and red."""
    canvas = np.full((HEIGHT, WIDTH, 3), 25, np.uint8)
    if frame is None:
        _write(canvas, "no pictures", (10, 20), AMBER)
    else:
        _draw_picture(canvas[:PICTURE_HEIGHT], trace, frame.pixels)
    _draw_strip(canvas, trace, now_ns)
    return canvas


def _draw_picture(canvas: Pixels, trace: Trace, pixels: Pixels) -> None:
    zoom = min(WIDTH / pixels.shape[1], PICTURE_HEIGHT / pixels.shape[0])
    height, width = (max(1, int(side * zoom)) for side in pixels.shape)
    canvas[:height, :width] = cv2.resize(pixels, (width, height))[..., None]
    if trace.view is None:
        return
    for row, face in enumerate(trace.view.faces):
        colour, box = GREEN if face.hint is Hint.OK else AMBER, [round(zoom * edge) for edge in face.box]
        cv2.rectangle(canvas, box[:2], box[2:], colour, 1)
        _write(canvas, f"face {face.face_id} at {degrees(face.bearing_rad):+.0f} deg", (box[0], box[1] - 6), colour)
        top = row * (CROP_SIZE[1] + 4)
        canvas[top : top + CROP_SIZE[1], -CROP_SIZE[0] :] = _mouth(pixels, face)[..., None]
    _write(canvas, f"view: {trace.view.hint}", (10, 20), GREEN if trace.view.hint is Hint.OK else AMBER)


def _mouth(pixels: Pixels, face: Face) -> np.ndarray:
    left, top, right, bottom = face.mouth_box
    size = [max(1, round(face.eye_pixels * side / CROP_SIZE[1])) for side in CROP_SIZE]
    return cv2.resize(cv2.getRectSubPix(pixels, size, ((left + right) / 2, (top + bottom) / 2)), CROP_SIZE)


def _draw_strip(canvas: Pixels, trace: Trace, now_ns: int) -> None:
    def x(stamp_ns: int) -> int:
        return int(np.clip(WIDTH + (stamp_ns - now_ns) * (WIDTH - MARGIN) // SHOWN_NS, MARGIN, WIDTH))

    levels = takewhile(lambda level: x(level[0]) > MARGIN, reversed(trace.levels_db))
    line = [(x(stamp_ns), LEVEL_TOP + round((LEVEL_BOTTOM - LEVEL_TOP) * db / QUIETEST_DB)) for stamp_ns, db in levels]
    cv2.polylines(canvas, [np.array(line, np.int32)], False, WHITE)
    for sense, row in SPEECH_ROWS.items():
        for later, earlier in takewhile(lambda p: x(p[0].stamp_ns) > MARGIN, pairwise(reversed(trace.speech[sense]))):
            if later.active:
                cv2.rectangle(canvas, (x(earlier.stamp_ns), row - 4), (x(later.stamp_ns), row + 4), BLUE, cv2.FILLED)
    recent = takewhile(lambda decision: decision.end_ns > now_ns - 2 * SHOWN_NS, reversed(trace.decisions))
    shown = [decision for decision in recent if x(decision.start_ns) > MARGIN and decision.end_ns <= now_ns]
    labelled_x: dict[int, list[int]] = {WORDS: [], REJECTED: []}
    for decision in sorted(shown, key=lambda decision: -decision.score):
        row, colour = (WORDS, GREEN) if decision.accepted else (REJECTED, GREY)
        cv2.line(canvas, (left := x(decision.start_ns), row + 5), (x(decision.end_ns), row + 5), colour, 2)
        if all(abs(left - other) > 90 for other in labelled_x[row]):
            labelled_x[row].append(left)
            _write(canvas, f"{decision.keyword} {decision.score:.1f}", (left, row), colour)
            _write(canvas, decision.rejection or "", (left, row + 19), colour)
    rows = {"words": WORDS, "rejected": REJECTED, "level": LEVEL_BOTTOM - 25, "speech": 554, "lips": 569}
    for name, row in rows.items():
        _write(canvas, name, (2, row), GREY)
    if shown:
        _draw_weight(canvas, max(shown[:5], key=lambda decision: decision.score))


def _draw_weight(canvas: Pixels, decision: Decision) -> None:
    split = MARGIN + round(200 * decision.audio_weight)
    cv2.rectangle(canvas, (MARGIN, WEIGHT - 8), (MARGIN + 200, WEIGHT), AMBER, cv2.FILLED)
    cv2.rectangle(canvas, (MARGIN, WEIGHT - 8), (split, WEIGHT), BLUE, cv2.FILLED)
    _write(canvas, "weight", (2, WEIGHT), GREY)
    shares = f"sound {decision.audio_weight:.0%}, lips {1 - decision.audio_weight:.0%}"
    _write(canvas, f"{shares} for {decision.keyword}", (MARGIN + 210, WEIGHT), WHITE)


def _write(canvas: Pixels, text: str, place: tuple[int, int], colour: tuple[int, int, int]) -> None:
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.42, 1)
    if text and place[1] < PICTURE_HEIGHT:
        cv2.rectangle(canvas, (place[0], place[1] + 3), (place[0] + width, place[1] - height), (0, 0, 0), cv2.FILLED)
    cv2.putText(canvas, text, place, cv2.FONT_HERSHEY_SIMPLEX, 0.42, colour, 1, cv2.LINE_AA)
