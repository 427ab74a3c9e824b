"""A live camera, which is opened when it appears and again if it is lost."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import cv2
import numpy as np

from avkws.events import VideoFrame
from avkws.limits import check_picture
from avkws.sources.pump import Items

RETRY_S = 0.5
VIDEO_DEVICES = Path("/sys/class/video4linux")


@dataclass(frozen=True)
class CameraMode:
    width: int = 640
    height: int = 480
    fps: float = 30.0


def camera_names(folder: Path = VIDEO_DEVICES) -> dict[str, str]:
    """By device path. Each camera's other nodes, such as those for metadata, are left out."""
    names = {}
    for node in sorted(folder.glob("video*")):
        with suppress(OSError):  # it is being unplugged
            if (node / "index").read_text().strip() == "0":
                names[f"/dev/{node.name}"] = (node / "name").read_text(errors="replace").strip()
    return names


def camera_path(device: str, last_name: str | None, names: dict[str, str]) -> str | None:
    """Once a camera has been seen, only one of the same name will do: another may have taken its number."""
    path = f"/dev/video{device}" if device.isdecimal() else device
    if last_name:
        return min((p for p, name in names.items() if name == last_name), key=path.__ne__, default=None)
    return next((p for p, name in names.items() if path.casefold() in name.casefold()), path)


class Camera:
    def __init__(self, device: str, mode: CameraMode, now_ns: Callable[[], int], report: Callable[[str], None]) -> None:
        """`device` is a number, a path, a part of a name, or anything else that OpenCV opens, such as a video file."""
        check_picture(mode.width, mode.height)
        self._device, self._mode, self._now_ns, self._report = device, mode, now_ns, report
        self._name: str | None = None
        self.gaps = 0

    def frames(self) -> Items[VideoFrame]:
        """The device is released when this is closed. It ends only with a file."""
        missed_s: float | None = None
        while True:
            capture, has_given = self._open(), False
            try:
                for frame in self._read(capture):
                    if missed_s is not None:
                        self._report(f"the camera {self._device!r} is there after {time.monotonic() - missed_s:.1f} s")
                    missed_s, has_given = None, True
                    yield frame
                if has_given and _is_file(capture):
                    self._report(f"the camera {self._device!r} gives no more pictures; spotting by sound alone")
                    return
            finally:
                capture.release()
            if missed_s is None:
                missed_s, self.gaps = time.monotonic(), self.gaps + has_given
                self._report(
                    f"{'lost' if has_given else 'cannot open'} the camera {self._device!r}; spotting by sound alone"
                )
            time.sleep(RETRY_S)
            yield None

    def _open(self) -> cv2.VideoCapture:
        path = camera_path(self._device, self._name, names := camera_names())
        if path is None:
            return cv2.VideoCapture()
        capture = cv2.VideoCapture(path, cv2.CAP_V4L2 if path.startswith("/dev/") else cv2.CAP_ANY)
        if capture.isOpened():
            self._name = names.get(path)
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._mode.width)
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._mode.height)
            capture.set(cv2.CAP_PROP_FPS, self._mode.fps)
        return capture

    def _read(self, capture: cv2.VideoCapture) -> Iterator[VideoFrame]:
        # A camera makes its reader wait for the next picture. A file does not, and is paced here.
        period_s = 1 / (capture.get(cv2.CAP_PROP_FPS) or self._mode.fps) if _is_file(capture) else 0.0
        started_s = time.monotonic()
        for index in count():
            time.sleep(max(0.0, started_s + index * period_s - time.monotonic()))
            grabbed = capture.grab()
            stamp_ns = self._now_ns()  # before decoding, which takes time
            decoded, picture = capture.retrieve() if grabbed else (False, None)
            if not decoded or picture is None:
                return
            yield VideoFrame(stamp_ns, np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.uint8))


def _is_file(capture: cv2.VideoCapture) -> bool:
    return capture.get(cv2.CAP_PROP_FRAME_COUNT) > 0
