"""Recordings of faces, with the phone state of every frame as their sound gives it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from avkws.audio.encoder import Encoder, encoded
from avkws.events import VideoFrame
from avkws.frames import NO_FRAMES, Frames
from avkws.manifest import Recording
from avkws.search.best_path import best_path
from avkws.sources.media import MediaFile
from avkws.training.alignment import chain_of, word_edges
from avkws.training.lexicon import states_of
from avkws.units import FRAME_NS, Floats, Integers
from avkws.vision.lip_network import PERIOD_NS, PICTURE_FRAMES, appearance
from avkws.vision.mouth import MouthCropper
from avkws.vision.resampler import Resampler
from avkws.vision.trackers import TRACKERS
from avkws.words.phones import STATE_COUNT, UNIT_STATES, states_in

MIN_FACE_SHARE = 0.9
FLOOR, SILENCE_PENALTY = -9.0, 1.5
_LETTERS = {"a": ("EY",), "z": ("Z", "EH", "D")}  # as GRID's British speakers name them


@dataclass(frozen=True)
class Face:
    recording: Recording
    pictures: Floats  # (pictures, appearance)
    states: Integers  # (pictures * PICTURE_FRAMES,) with 0 for all silence
    edges: Integers  # (words, 2) in frames
    start_ns: int  # of the first frame


def tracked(media: MediaFile, landmarks: str) -> list[tuple[VideoFrame, Floats | None]]:
    tracker = TRACKERS[landmarks]()
    return [(picture, tracker.push(picture)) for picture in media.pictures()]


def pictures_in(media: MediaFile, landmarks: str) -> Frames:
    """Evenly spaced. None at all if the face is often missing."""
    track, cropper = tracked(media, landmarks), MouthCropper()
    mouths = [cropper.push(picture, points) for picture, points in track if points is not None]
    if len(mouths) <= MIN_FACE_SHARE * len(track):
        return NO_FRAMES
    stamps_ns, rows = np.array([mouth.stamp_ns for mouth in mouths]), np.stack(list(map(appearance, mouths)))
    return Resampler(PERIOD_NS).push(Frames(stamps_ns, rows)).mapped(lambda values: values.astype(np.float16))


def states_said(word: str) -> list[int]:
    return states_in(_LETTERS[word]) if word in _LETTERS else states_of(word)


def heard_face(recording: Recording, pictures: Frames, encoder: Encoder) -> Face | None:
    """None if the words do not fit the sound."""
    heard = encoded(encoder, MediaFile(recording.media).wave())
    scores = heard.values[:, :STATE_COUNT].copy()
    scores[:, :UNIT_STATES] = logsumexp(scores[:, :UNIT_STATES], axis=1, keepdims=True) - SILENCE_PENALTY
    chain, silences = chain_of(recording.words, states_said)
    if not len(positions := best_path(np.logaddexp(scores, FLOOR), chain, silences)):
        return None
    start_ns = pictures.start_ns - PERIOD_NS // 2
    shift = (start_ns - heard.start_ns) // FRAME_NS
    states = chain[positions].take(np.arange(len(pictures) * PICTURE_FRAMES) + shift, mode="clip")
    edges = word_edges(positions, silences) - shift
    return Face(recording, pictures.values, states * (states >= UNIT_STATES), edges, start_ns)
