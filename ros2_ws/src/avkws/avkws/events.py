"""What the stages send each other. Every stamp is a capture time."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from avkws.frames import NO_FRAMES, Frames
from avkws.units import Floats, Pixels, samples_to_ns


class Sense(StrEnum):
    AUDIO = "audio"
    VISUAL = "visual"

    @property
    def other(self) -> "Sense":
        return Sense.VISUAL if self is Sense.AUDIO else Sense.AUDIO


class Modality(StrEnum):
    """Which senses take part in a decision."""

    AUDIO = "audio"
    VISUAL = "visual"
    BOTH = "both"

    @property
    def senses(self) -> frozenset[Sense]:
        return frozenset(Sense if self is Modality.BOTH else [Sense(self.value)])


class Kind(StrEnum):
    """What a keyword does to a robot, which decides how carefully it is treated."""

    STOP = "stop"
    MOTION = "motion"
    OTHER = "other"


class Hint(StrEnum):
    """Whether lips can be read and, if not, why."""

    OK = "ok"
    NO_PICTURES = "no_pictures"
    NO_FACE = "no_face"
    TOO_DARK = "too_dark"
    TOO_SMALL = "too_small"
    TURNED_AWAY = "turned_away"
    TOO_SLOW = "too_slow"


class Rejection(StrEnum):
    BELOW_THRESHOLD = "below_threshold"
    OVERLAP = "overlap"
    DUPLICATE = "duplicate"
    IN_TALK = "in_talk"
    NOT_HEARD = "not_heard"
    NOT_SEEN = "not_seen"
    MUTED = "muted"
    LATE = "late"


@dataclass(frozen=True)
class AudioChunk:
    """Mono samples between -1 and 1. The stamp and the index are those of the first one."""

    stamp_ns: int
    rate_hz: int
    sample_index: int
    samples: Floats

    @property
    def end_ns(self) -> int:
        return self.stamp_ns + samples_to_ns(len(self.samples), self.rate_hz)

    @property
    def power(self) -> float:
        """About the mean, since a constant offset is no sound."""
        count = max(1, len(self.samples))
        centred = self.samples - self.samples.sum() / count
        return float(centred @ centred) / count


@dataclass(frozen=True)
class VideoFrame:
    """A grey picture of shape (height, width)."""

    stamp_ns: int
    pixels: Pixels

    @property
    def end_ns(self) -> int:
        return self.stamp_ns


@dataclass(frozen=True)
class SpeechActivity:
    """Whether a sense noticed speech between its previous report and this stamp."""

    stamp_ns: int
    sense: Sense
    active: bool


@dataclass(frozen=True)
class Speaker:
    face_id: int
    bearing_rad: float  # from the camera's axis, positive to the left


@dataclass(frozen=True)
class Face:
    """Boxes are (left, top, right, bottom) in pixels."""

    face_id: int  # from 1, for as long as the face stays in view
    bearing_rad: float
    box: tuple[int, ...]
    mouth_box: tuple[int, ...]
    eye_pixels: float
    hint: Hint


@dataclass(frozen=True)
class View:
    """What one picture shows. The hint is that of the largest face."""

    stamp_ns: int
    faces: tuple[Face, ...]
    hint: Hint


@dataclass(frozen=True)
class Evidence:
    """One sense's view of a stretch of time, on the scale that both senses share."""

    log_likelihood_ratios: tuple[float, ...]  # each of the model's words against the filler
    reliability: float
    # For typed words: see avkws.typed.cues.
    cues: tuple[float, ...] = ()
    rhythm: tuple[float, ...] = ()
    speaker: Speaker | None = None  # from the lips, if they were seen to speak


@dataclass(frozen=True)
class Candidate:
    """A word that one sense proposed when its search reached `stamp_ns`."""

    stamp_ns: int
    keyword: str
    start_ns: int
    end_ns: int
    proposed_by: Sense
    evidence: Evidence
    words_id: int  # tells which list of words the evidence is about, since the list may change


@dataclass(frozen=True)
class CandidateBatch:
    """A sense's new candidates, often none, and its promise that no more will bear a stamp up to this one."""

    stamp_ns: int
    sense: Sense
    candidates: tuple[Candidate, ...]
    observations: Frames = NO_FRAMES  # new since the last batch, for three-stream fusion or to time the lips
    is_live: bool = True  # false while the microphone gives nothing but one value


@dataclass(frozen=True)
class Rescore:
    """The other sense's view of a candidate. There is no evidence if it missed that moment."""

    candidate: Candidate
    evidence: Evidence | None


@dataclass(frozen=True)
class SenseScore:
    score: float
    reliability: float


@dataclass(frozen=True)
class Decision:
    """A candidate after fusion: a keyword, unless it has a rejection."""

    keyword: str
    start_ns: int
    end_ns: int
    proposed_by: Sense
    audio: SenseScore | None
    visual: SenseScore | None
    audio_weight: float
    score: float
    confidence: float
    rejection: Rejection | None
    kind: Kind = Kind.OTHER
    speaker: Speaker | None = None

    @property
    def accepted(self) -> bool:
        return self.rejection is None


def words_id_of(words: Iterable[str]) -> int:
    return zlib.crc32("\n".join(dict.fromkeys(words)).encode(errors="replace"))


Capture = AudioChunk | VideoFrame
SpotterEvent = SpeechActivity | CandidateBatch | Rescore
