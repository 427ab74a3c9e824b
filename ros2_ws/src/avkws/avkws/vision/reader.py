"""From pictures and their landmarks to lip features. Nothing here depends on the sound."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from avkws.events import VideoFrame
from avkws.frames import Frames
from avkws.units import END_OF_TIME, MILLISECOND, Floats
from avkws.vision.activity import LipActivity
from avkws.vision.mouth import CROP_WIDTH, Mouth, MouthCropper, at_resolution

MAX_PICTURE_GAP_NS = 300 * MILLISECOND  # lips are not interpolated across more than this


class Tracker(ABC):
    @abstractmethod
    def faces(self, frame: VideoFrame) -> dict[int, Floats]:
        """Each face's landmarks, shape (68, 2), by a number that it keeps. The largest of new faces comes first."""

    def push(self, frame: VideoFrame) -> Floats | None:
        """For recordings of one person."""
        return next(iter(self.faces(frame).values()), None)


class FaceFeatures(Protocol):
    """Takes the mouths of one face, and gives frames at the search's rate."""

    def push(self, mouth: Mouth) -> Frames: ...

    def flush(self) -> Frames: ...


class FrontEnd(Protocol):
    def new_tracker(self) -> Tracker: ...

    def new_face(self) -> FaceFeatures: ...


@dataclass(frozen=True)
class FaceReading:
    features: Frames
    landmarks: Floats
    mouth: Mouth
    moving: bool


@dataclass(frozen=True)
class LipReading:
    """What became known with the picture at `end_ns`."""

    end_ns: int
    faces: dict[int, FaceReading]
    lost: dict[int, Frames]  # the last features of faces that left, or that begin afresh after a gap
    picture_width: int = 0


@dataclass
class _Face:
    features: FaceFeatures
    cropper: MouthCropper = field(default_factory=MouthCropper)
    activity: LipActivity = field(default_factory=LipActivity)


class LipReader:
    def __init__(self, front_end: FrontEnd, mouth_width: int = CROP_WIDTH) -> None:
        """A smaller `mouth_width` imitates a face further away."""
        self._front_end = front_end
        self._mouth_width = mouth_width
        self._faces: dict[int, _Face] = {}
        self._previous_ns = -END_OF_TIME

    def push(self, frame: VideoFrame, faces: Mapping[int, Floats]) -> list[LipReading]:
        """One reading, or none for a picture that came before."""
        gap_ns, self._previous_ns = frame.stamp_ns - self._previous_ns, frame.stamp_ns
        if gap_ns == 0:
            return []
        lost = self._lose([n for n in self._faces if n not in faces or not 0 < gap_ns <= MAX_PICTURE_GAP_NS])
        readings = {number: self._read(number, frame, landmarks) for number, landmarks in faces.items()}
        return [LipReading(frame.stamp_ns, readings, lost, frame.pixels.shape[1])]

    def flush(self) -> LipReading:
        return LipReading(END_OF_TIME, {}, self._lose(list(self._faces)))

    def _read(self, number: int, frame: VideoFrame, landmarks: Floats) -> FaceReading:
        face = self._faces[number] = self._faces.get(number) or _Face(self._front_end.new_face())
        mouth = face.cropper.push(frame, landmarks)
        if self._mouth_width != CROP_WIDTH:
            mouth = at_resolution(mouth, self._mouth_width)
        return FaceReading(face.features.push(mouth), landmarks, mouth, face.activity.is_moving(mouth))

    def _lose(self, numbers: list[int]) -> dict[int, Frames]:
        return {number: self._faces.pop(number).features.flush() for number in numbers}
