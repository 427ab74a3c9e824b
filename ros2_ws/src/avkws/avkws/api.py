"""The Python interface: spot keywords in files or in your own stream, and teach words. It needs no ROS."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from avkws.audio.blocks import MAX_SAMPLE
from avkws.audio.channels import ChannelPicker
from avkws.enrolled.enrolment import Enrolment
from avkws.errors import AvkwsError
from avkws.events import AudioChunk, Capture, Decision, Kind, Modality, Sense, Speaker, VideoFrame
from avkws.fusion.strictness import Strictness
from avkws.limits import check_picture, check_sound
from avkws.model_store import DEFAULT_MODEL, load_model, read_phone_model
from avkws.pipeline import Pipeline
from avkws.sources.recording import captures, open_recording
from avkws.units import SECOND, samples_to_ns
from avkws.words.vocabulary import split_keywords

__all__ = ["AvkwsError", "Keyword", "Kind", "Speaker", "Spotter", "Stream", "enroll"]

AnyPath = str | PathLike[str]


@dataclass(frozen=True)
class Keyword:
    """Times are in seconds from the start of the file or the stream."""

    keyword: str
    start: float
    end: float
    confidence: float
    kind: Kind
    speaker: Speaker | None


class Spotter:
    def __init__(
        self,
        keywords: Sequence[str] = (),
        vocabulary: AnyPath = "",
        model: AnyPath = DEFAULT_MODEL,
        threshold_offset: float = 0.0,
    ) -> None:
        self._keywords = split_keywords(keywords) if isinstance(keywords, str) else list(keywords)
        self._model = load_model(str(model), self._keywords, str(vocabulary))
        self._strictness = Strictness(threshold_offset)
        for notice in self._model.audio.notices():
            warnings.warn(notice, stacklevel=2)

    def spot(self, recording: AnyPath) -> Iterator[Keyword]:
        """A sound file, a video or a bag."""
        source = open_recording(Path(recording))
        if Sense.AUDIO not in source.senses:
            raise AvkwsError(f"{recording}: the recording has no sound")
        pipeline = self._pipeline(Sense.VISUAL in source.senses)
        return _keywords(pipeline.run(captures(source, pipeline.modality.senses)), source.start_ns)

    def stream(self, rate_hz: int, with_pictures: bool = False) -> "Stream":
        check_sound(rate_hz)
        return Stream(self._pipeline(with_pictures), rate_hz, with_pictures)

    def _pipeline(self, with_pictures: bool) -> Pipeline:
        modality = Modality.BOTH if with_pictures else Modality.AUDIO
        pipeline = Pipeline(self._model, self._keywords, modality, strictness=self._strictness)
        if pipeline.notice:
            warnings.warn(pipeline.notice, stacklevel=3)
        return pipeline


class Stream:
    """Each call returns the keywords that have just ended. Use it from one thread."""

    def __init__(self, pipeline: Pipeline, rate_hz: int, with_pictures: bool) -> None:
        self._pipeline, self._rate_hz, self._with_pictures = pipeline, rate_hz, with_pictures
        self._is_finished = False
        self._picker, self._count = ChannelPicker(), 0

    def hear(self, samples: ArrayLike) -> list[Keyword]:
        """Shape (samples,) or (samples, channels): floats from -1 to 1, or signed integers at full scale."""
        given = np.asarray(samples)
        if given.ndim not in (1, 2) or given.dtype not in (np.float32, np.float64, np.int16, np.int32):
            raise AvkwsError(
                f"samples must be floats, int16 or int32 in one or two axes, not {given.dtype} {given.shape}"
            )
        channels = given[:, None] if given.ndim == 1 else given
        check_sound(self._rate_hz, channels.shape[1])
        scale = np.iinfo(given.dtype).max if given.dtype.kind == "i" else 1
        if scale == 1 and 2 * np.count_nonzero(np.isfinite(given) & (np.abs(given) > MAX_SAMPLE)) > given.size:
            raise AvkwsError("float samples must be from -1 to 1: scale them, or pass them as int16 or int32")
        decisions = []
        for first in range(0, len(channels), step := self._rate_hz // 25):
            mono = self._picker.push(channels[first : first + step].astype(np.float32) / scale, self._rate_hz)
            decisions += self._push(
                AudioChunk(samples_to_ns(self._count, self._rate_hz), self._rate_hz, self._count, mono)
            )
            self._count += len(mono)
        return list(_keywords(decisions))

    def see(self, pixels: ArrayLike, time: float) -> list[Keyword]:
        """Grey bytes of shape (height, width), taken `time` seconds after the first sample."""
        if not self._with_pictures:
            raise AvkwsError("this stream takes no pictures: make it with with_pictures=True")
        grey = np.ascontiguousarray(pixels)
        if grey.ndim != 2 or grey.dtype != np.uint8:
            raise AvkwsError(
                f"a picture must be grey, as uint8 of shape (height, width), not {grey.dtype} {grey.shape}"
            )
        check_picture(grey.shape[1], grey.shape[0])
        return list(_keywords(self._push(VideoFrame(round(time * SECOND), grey))))

    def finish(self) -> list[Keyword]:
        self._is_finished = True
        return list(_keywords(self._pipeline.flush()))

    def _push(self, capture: Capture) -> list[Decision]:
        if self._is_finished:
            raise AvkwsError("this stream is finished: make a new one")
        return self._pipeline.push(capture)


def enroll(keyword: str, takes: Sequence[AnyPath], vocabulary: AnyPath, kind: Kind | None = None) -> None:
    """As `avkws enroll` does. What that prints of skipped takes and doubtful words comes as warnings."""
    enrolment = Enrolment(read_phone_model(DEFAULT_MODEL), keyword, Path(vocabulary), _warn)
    enrolment.save(enrolment.takes_in([Path(take) for take in takes]), Kind(kind) if kind else None)


def _warn(notice: str) -> None:
    warnings.warn(notice.removeprefix("warning: "), stacklevel=2)


def _keywords(decisions: Iterable[Decision], origin_ns: int = 0) -> Iterator[Keyword]:
    for d in (decision for decision in decisions if decision.accepted):
        start, end = ((time_ns - origin_ns) / SECOND for time_ns in (d.start_ns, d.end_ns))
        yield Keyword(d.keyword, start, end, d.confidence, d.kind, d.speaker)
