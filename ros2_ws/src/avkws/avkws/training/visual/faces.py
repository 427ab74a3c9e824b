"""Recordings of faces, with the phone state of every frame as their sound gives it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from avkws.audio.encoder import Encoder, encoded
from avkws.events import VideoFrame
from avkws.frames import Frames, Resampler
from avkws.manifest import Recording
from avkws.search.best_path import best_path
from avkws.sources.media import MediaFile
from avkws.training.alignment import chain_of, word_edges
from avkws.training.lexicon import states_of
from avkws.units import FRAME_NS, Floats, Integers
from avkws.vision.lip_network import PERIOD_NS, PICTURE_FRAMES, appearance
from avkws.vision.mouth import MouthCropper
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


def read_face(recording: Recording, encoder: Encoder, landmarks: str) -> Face | None:
    """None if the face is often missing, or the words do not fit the sound."""
    media, cropper = MediaFile(recording.media), MouthCropper()
    track = tracked(media, landmarks)
    mouths = [cropper.push(picture, points) for picture, points in track if points is not None]
    heard = encoded(encoder, media.wave())
    scores = heard.values[:, :STATE_COUNT].copy()
    scores[:, :UNIT_STATES] = logsumexp(scores[:, :UNIT_STATES], axis=1, keepdims=True) - SILENCE_PENALTY
    chain, silences = chain_of(recording.words, lambda w: states_in(_LETTERS[w]) if w in _LETTERS else states_of(w))
    positions = best_path(np.logaddexp(scores, FLOOR), chain, silences)
    if not len(positions) or len(mouths) <= MIN_FACE_SHARE * len(track):
        return None
    stamps_ns, rows = np.array([mouth.stamp_ns for mouth in mouths]), np.stack(list(map(appearance, mouths)))
    pictures = Resampler(PERIOD_NS).push(Frames(stamps_ns, rows))
    start_ns = pictures.start_ns - PERIOD_NS // 2
    shift = (start_ns - heard.start_ns) // FRAME_NS
    states = chain[positions].take(np.arange(len(pictures) * PICTURE_FRAMES) + shift, mode="clip")
    edges = word_edges(positions, silences) - shift
    return Face(recording, pictures.values.astype(np.float16), states * (states >= UNIT_STATES), edges, start_ns)
