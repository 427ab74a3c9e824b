"""The microphone and the camera as one stream, with no ROS."""

import queue
import time
from collections.abc import Callable, Generator
from contextlib import suppress

from avkws.delay import Shedder
from avkws.events import AudioChunk, Capture
from avkws.sources import NO_DEVICE
from avkws.sources.camera import Camera, CameraMode
from avkws.sources.microphone import Microphone
from avkws.sources.pump import Pump

# What does not fit is dropped.
MAX_WAITING, MAX_WAITING_WITH_PICTURES = 500, 60


def live_captures(microphone: str, camera: str, report: Callable[[str], None]) -> Generator[Capture, None, None]:
    """Stamps are from `time.monotonic_ns`. Either device may be NO_DEVICE. Closing this releases them."""
    waiting: queue.Queue[Capture] = queue.Queue()
    pumps: list[Pump] = []
    shedder = Shedder()

    def deliver(capture: Capture) -> None:
        if waiting.qsize() < (MAX_WAITING if isinstance(capture, AudioChunk) else MAX_WAITING_WITH_PICTURES):
            waiting.put(capture)

    try:
        if microphone != NO_DEVICE:
            opened = Microphone(microphone, time.monotonic_ns, report)
            pumps.append(Pump(opened.chunks(), deliver))
            report(f"listening to {opened.name!r}; Ctrl-C stops")
        if camera != NO_DEVICE:
            pumps.append(Pump(Camera(camera, CameraMode(), time.monotonic_ns, report).frames(), deliver))
        while True:
            for error in filter(None, (pump.error for pump in pumps)):
                raise error
            with suppress(queue.Empty):
                capture = waiting.get(timeout=0.2)
                if isinstance(capture, AudioChunk) or not shedder.sheds(capture.stamp_ns, time.monotonic_ns()):
                    yield capture
    finally:
        for pump in pumps:
            pump.stop()
