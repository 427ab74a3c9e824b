"""What a robot's camera and microphone take in, at 640x480 and 30 pictures a second."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from avkws.events import VideoFrame
from avkws.sources.media import MediaFile
from avkws.units import SAMPLE_RATE_HZ, SECOND
from benchmarks.sounds import COMMANDS, in_noise, trimmed
from support.data import rows_of
from support.files import write_media

FPS, WIDTH, HEIGHT = 30, 640, 480
Scene = tuple[np.ndarray, list[np.ndarray]]  # the samples and the pictures


@cache
def talking() -> Scene:
    """Six people's speeches, one after another."""
    sound, pictures = [], []
    for clip in (MediaFile(row["media"]) for row in rows_of("talking")):
        frames = list(clip.pictures())
        seconds = min(frames[-1].stamp_ns, clip.wave().end_ns) // SECOND
        sound.append(clip.wave().samples[: seconds * SAMPLE_RATE_HZ])
        shown = np.searchsorted([frame.stamp_ns for frame in frames], np.arange(seconds * FPS) * SECOND // FPS)
        pictures += [_in_room(frames[number].pixels) for number in shown]
    return np.concatenate(sound), pictures


def nobody(seconds: int = 20) -> Scene:
    rng = np.random.default_rng(0)
    ambience = next(MediaFile(row["media"]).wave().samples for row in rows_of("noise") if row["kind"] == "ambience")
    grainy = [cv2.add(_room(), rng.integers(0, 6, (HEIGHT, WIDTH), np.uint8)) for _ in range(FPS)]
    return np.resize(0.01 * ambience / ambience.std(), seconds * SAMPLE_RATE_HZ), grainy * seconds


def orders(count: int) -> tuple[Scene, np.ndarray]:
    """Real commands beside a talking face, and the second at which each truly ends."""
    rows = [row for row in rows_of("commands") if row["text"] in COMMANDS[:6]]
    takes = [
        trimmed(rows[number]["media"], margin=0) for number in np.random.default_rng(0).permutation(len(rows))[:count]
    ]
    sound, spans = in_noise(takes, "ambience 20")
    pictures = talking()[1]
    return (sound, [pictures[n % len(pictures)] for n in range(len(sound) * FPS // SAMPLE_RATE_HZ)]), spans[:, 1]


def frames_of(pictures: list[np.ndarray]) -> list[VideoFrame]:
    return [VideoFrame(number * SECOND // FPS, pixels) for number, pixels in enumerate(pictures)]


def filmed(path: Path, scene: Scene) -> Path:
    return path if path.exists() else write_media(path, *scene, fps=FPS, quality=23)


@cache
def _room() -> np.ndarray:
    blotches = np.random.default_rng(0).integers(60, 200, (9, 12), np.uint8)
    return cv2.resize(blotches, (WIDTH, HEIGHT), interpolation=cv2.INTER_NEAREST)


def _in_room(pixels: np.ndarray) -> np.ndarray:
    picture = _room().copy()
    picture[-len(pixels) :, 100 : 100 + pixels.shape[1]] = pixels
    return picture
