"""Runs the lip network on the mouths of one face."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import onnxruntime

from avkws.frames import NO_FRAMES, Frames, join
from avkws.kernels import kernel
from avkws.onnx_steps import Steps, session_of
from avkws.units import FRAME_NS, Floats
from avkws.vision.mouth import CROP_HEIGHT, CROP_WIDTH, Mouth
from avkws.vision.reader import Tracker
from avkws.vision.resampler import Resampler
from avkws.vision.trackers import TRACKERS
from avkws.words.phones import STATE_COUNT

PICTURE_FRAMES = 4  # pictures are interpolated to one for this many frames, whatever the camera's rate
PERIOD_NS = PICTURE_FRAMES * FRAME_NS
DELAY_PICTURES = 3  # the network describes a picture when it has seen this many more
STORED_SHAPE, SEEN_SHAPE = (CROP_HEIGHT // 2, CROP_WIDTH // 2), (32, 40)  # the margin lets training shift the crop
GEOMETRY_SIZE, VIEW_SIZE = 40, 3
# A frame has each phone state's probability, then its likelihood, then the figures of the view.
PROBABILITIES, LIKELIHOODS, VIEW = slice(STATE_COUNT), slice(STATE_COUNT, 2 * STATE_COUNT), slice(2 * STATE_COUNT, None)
LEAST_LOGIT = -50  # below the best; smaller chances would be slow denormal numbers
_OFFSETS_NS = np.arange(PICTURE_FRAMES) * FRAME_NS


@dataclass(frozen=True)
class LipNetwork:
    onnx: bytes
    state_weights: Floats  # (hidden, PICTURE_FRAMES * STATE_COUNT)
    state_biases: Floats  # (PICTURE_FRAMES * STATE_COUNT,)
    to_likelihoods: Floats  # (STATE_COUNT, STATE_COUNT)
    known_pairs: np.ndarray  # (units, units) whether it was taught the one phone running into the other
    landmarks: str  # one of TRACKERS

    @cached_property
    def session(self) -> onnxruntime.InferenceSession:
        return session_of(self.onnx)

    def new_tracker(self) -> Tracker:
        return TRACKERS[self.landmarks]()

    def new_face(self) -> "LipStream":
        return LipStream(self)


def appearance(mouth: Mouth) -> Floats:
    """The crop from 0 to 1, then the lips' landmarks, in one row."""
    small = cv2.resize(mouth.crop, STORED_SHAPE[::-1], interpolation=cv2.INTER_AREA)
    return np.concatenate([small.ravel() / 255, mouth.lips.ravel()], dtype=np.float32)


def mouth_row(mouth: Mouth) -> Floats:
    return np.concatenate([appearance(mouth), mouth.view], dtype=np.float32)


class LipStream:
    def __init__(self, network: LipNetwork) -> None:
        self._network, self._steps = network, Steps(network.session)
        self._resampler = Resampler(PERIOD_NS)
        self._last = NO_FRAMES
        self._early_pictures = DELAY_PICTURES  # these describe the time before the face

    def push(self, mouth: Mouth) -> Frames:
        return self.push_rows(Frames(np.array([mouth.stamp_ns]), mouth_row(mouth)[None]))

    def push_rows(self, rows: Frames) -> Frames:
        pictures = self._resampler.push(rows)
        return join(*(self._step(pictures[number : number + 1]) for number in range(len(pictures))))

    def flush(self) -> Frames:
        """The last picture stays, so that it gets described."""
        repeats = range(DELAY_PICTURES if len(self._last) else 0)
        return join(*(self._step(Frames(self._last.stamps_ns + PERIOD_NS, self._last.values)) for _ in repeats))

    def _step(self, picture: Frames) -> Frames:
        self._last, network = picture, self._network
        hidden = self._steps.take(picture.values[:, :-VIEW_SIZE])
        if self._early_pictures:
            self._early_pictures -= 1
            return NO_FRAMES
        first_ns = picture.start_ns - DELAY_PICTURES * PERIOD_NS - PERIOD_NS // 2
        logits = (hidden @ network.state_weights + network.state_biases).reshape(PICTURE_FRAMES, -1)
        return Frames(first_ns + _OFFSETS_NS, _columns(logits, network.to_likelihoods, picture.values[0, -VIEW_SIZE:]))


@kernel("(f4[:, ::1], f4[:, ::1], f4[::1])", fastmath=True)
def _columns(logits: Floats, to_likelihoods: Floats, view: Floats) -> Floats:
    columns = np.zeros((len(logits), 2 * STATE_COUNT + VIEW_SIZE), np.float32)
    for frame, row in enumerate(logits):
        chances = np.exp(np.maximum(row - row.max(), np.float32(LEAST_LOGIT)))
        chances /= chances.sum()
        likelihoods = columns[frame, STATE_COUNT : 2 * STATE_COUNT]
        for state, chance in enumerate(chances):
            for other in range(STATE_COUNT):
                likelihoods[other] += chance * to_likelihoods[state, other]
        columns[frame, :STATE_COUNT], columns[frame, 2 * STATE_COUNT :] = chances, view
    return columns
