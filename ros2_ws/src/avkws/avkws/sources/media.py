"""Sound and video files, decoded as they are read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.reformatter import VideoReformatter

from avkws.audio.blocks import rechunk
from avkws.audio.channels import ChannelPicker
from avkws.errors import AvkwsError
from avkws.events import AudioChunk, Sense, VideoFrame
from avkws.limits import check_picture, check_sound
from avkws.sources.truncation import is_truncated
from avkws.units import MILLISECOND, SECOND, samples_to_ns

# Containers round their stamps, so sound is timed by counting samples unless the stamps show a real gap.
SOUND_GAP_NS = 100 * MILLISECOND


class MediaFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.exists():
            raise AvkwsError(f"{path}: no such file")
        if not path.stat().st_size:
            raise AvkwsError(f"{path}: the file is empty")
        with self._opened("not a sound or video file, or a truncated one") as container:
            films = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
            self._film_index = films[0].index if films and container.format.name != "tty" else None
            present = {Sense.AUDIO: bool(container.streams.audio), Sense.VISUAL: self._film_index is not None}
            self.senses = frozenset(sense for sense in Sense if present[sense])
            if not self.senses or container.format.name.endswith(("image2", "_pipe")):
                raise AvkwsError("not a sound or video file")
            for sound in container.streams.audio[:1]:
                check_sound(sound.codec_context.sample_rate, sound.codec_context.layout.nb_channels)
            for film in films[:1]:
                check_picture(film.codec_context.width, film.codec_context.height)
            if is_truncated(path, container):
                raise AvkwsError("the file is truncated: it ends before the length that its header gives")
            self.start_ns = (container.start_time or 0) * SECOND // av.time_base

    def wave(self) -> AudioChunk:
        """All the sound at once, at 16 kHz."""
        blocks = list(rechunk(self.sound(), 2**20)) if Sense.AUDIO in self.senses else []
        if not blocks:
            raise AvkwsError(f"{self.path}: the file has no sound")
        return AudioChunk(blocks[0].stamp_ns, blocks[0].rate_hz, 0, np.concatenate([b.samples for b in blocks]))

    def pictures(self) -> Iterator[VideoFrame]:
        with self._opened("the video is damaged or truncated") as container:
            stream = next(s for s in container.streams.video if s.index == self._film_index)
            stream.codec_context.thread_count = 1  # waking a pool costs more than it saves
            to_grey = VideoReformatter()  # a frame's own would be set up anew for each
            for index, frame in enumerate(container.decode(stream)):
                seconds = index / (stream.guessed_rate or 25) if frame.time is None else frame.time
                grey = to_grey.reformat(frame, format="gray", interpolation="FAST_BILINEAR", threads=1).to_ndarray()
                upright = np.rot90(grey, round(frame.rotation / 90))
                yield VideoFrame(round(seconds * SECOND), np.ascontiguousarray(upright, np.uint8))

    def sound(self) -> Iterator[AudioChunk]:
        with self._opened("the sound is damaged or truncated") as container:
            to_floats, picker = av.AudioResampler("flt"), ChannelPicker()
            run_start_ns, count = 0, 0
            for frame in container.decode(audio=0):
                counted_ns = run_start_ns + samples_to_ns(count, frame.rate)
                stamp_ns = counted_ns if frame.time is None else round(frame.time * SECOND)
                if not count or stamp_ns - counted_ns > SOUND_GAP_NS:
                    run_start_ns, count = stamp_ns, 0
                for floats in to_floats.resample(frame):
                    channels = np.asarray(floats.to_ndarray(), np.float32).reshape(floats.samples, -1)
                    samples = picker.push(channels, floats.rate)
                    yield AudioChunk(run_start_ns + samples_to_ns(count, floats.rate), floats.rate, count, samples)
                    count += floats.samples

    @contextmanager
    def _opened(self, complaint: str) -> Iterator[InputContainer]:
        try:
            # An absolute path keeps a name with a colon from being taken for a network address.
            with av.open(str(self.path.absolute())) as container:
                yield container
        except AvkwsError as error:
            raise AvkwsError(f"{self.path}: {error}") from error
        except (PermissionError, IsADirectoryError) as error:
            raise AvkwsError(f"{self.path}: {error.strerror}") from error
        except (av.FFmpegError, ValueError) as error:
            raise AvkwsError(f"{self.path}: {complaint}") from error
