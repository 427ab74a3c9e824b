"""Writes the overlay to a video file, with the sound."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
from av.container import OutputContainer

from avkws.display.overlay import HEIGHT, WIDTH, drawn
from avkws.display.trace import Trace
from avkws.errors import AvkwsError
from avkws.events import AudioChunk, Capture, VideoFrame
from avkws.files import replacing
from avkws.units import SAMPLE_RATE_HZ, SECOND

FPS = 25
MAX_GAP_NS = 2 * SECOND  # time without any input is cut out


class Film:
    def __init__(self, container: OutputContainer, trace: Trace, start_ns: int) -> None:
        self._container, self._trace = container, trace
        self._video = container.add_stream("h264", FPS, {"preset": "veryfast"}, width=WIDTH, height=HEIGHT)
        self._sound = container.add_stream("aac", SAMPLE_RATE_HZ, layout="mono")
        self._picture: VideoFrame | None = None
        self._origin_ns, self._pictures, self._samples = start_ns, 0, 0

    def push(self, capture: Capture) -> None:
        if abs(ahead_ns := capture.stamp_ns - self._next_ns) > MAX_GAP_NS:
            self._origin_ns += ahead_ns
        if isinstance(capture, AudioChunk):
            sound = av.AudioFrame.from_ndarray(capture.samples[None].copy(), format="flt", layout="mono")
            self._samples = max(self._samples, (capture.stamp_ns - self._origin_ns) * SAMPLE_RATE_HZ // SECOND)
            sound.rate, sound.pts, sound.time_base = SAMPLE_RATE_HZ, self._samples, Fraction(1, SAMPLE_RATE_HZ)
            self._container.mux(self._sound.encode(sound))
            self._samples += len(capture.samples)
        else:
            self._picture = capture
        while self._next_ns < capture.end_ns:
            self._add_picture()

    def finish(self) -> None:
        """The last picture stays for a second, to show the last decisions."""
        for _ in range(FPS):
            self._add_picture()
        for stream in (self._video, self._sound):
            self._container.mux(stream.encode(None))

    @property
    def _next_ns(self) -> int:
        return self._origin_ns + self._pictures * SECOND // FPS

    def _add_picture(self) -> None:
        picture = av.VideoFrame.from_ndarray(drawn(self._trace, self._picture, self._next_ns), format="bgr24")
        picture.pts, self._pictures = self._pictures, self._pictures + 1
        self._container.mux(self._video.encode(picture))


@contextmanager
def filming(path: Path, trace: Trace, start_ns: int) -> Iterator[Film]:
    try:
        with replacing(path) as partial, av.open(str(partial), "w", "mp4") as container:
            yield (film := Film(container, trace, start_ns))
            film.finish()
    except av.FFmpegError as error:
        raise AvkwsError(f"cannot write {path}: {error.strerror}") from error
