"""Shrinks the lip descriptor to what Gaussian mixtures can model, at the frame rate of the search."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from avkws.frames import Context, Frames, join
from avkws.units import FRAME_NS, Floats
from avkws.vision.descriptor import RawDescriptor, Whitening
from avkws.vision.mouth import Mouth
from avkws.vision.reader import Tracker
from avkws.vision.resampler import Resampler
from avkws.vision.stlf import TextonCoder
from avkws.vision.trackers import TRACKERS

MEMORY_FRAMES = 25  # a second
MIN_ENERGY = 0.25  # of a typical talker's, or a still mouth's jitter would be magnified into speech
CONTEXT_REACH = 3


@dataclass(frozen=True)
class LipProjections:
    frame: Floats  # (descriptor size, kept), a linear discriminant that gives a typical talker unit energy
    context: Floats  # (kept * (2 * CONTEXT_REACH + 1), features), one of neighbouring frames


@dataclass(frozen=True)
class LipFrontEnd:
    codebooks: Floats  # (blocks, codewords, patch size)
    whitening: Whitening
    projections: LipProjections

    @cached_property
    def coder(self) -> TextonCoder:
        return TextonCoder(self.codebooks)

    def new_tracker(self) -> Tracker:
        return TRACKERS["dlib"]()

    def new_face(self) -> "_PaperFace":
        return _PaperFace(self)


class RunningMeanRemover:
    """The running mean is the face, and what remains is its movement."""

    def __init__(self) -> None:
        self._mean: Floats | None = None

    def push(self, values: Floats) -> Floats:
        centred = np.empty(values.shape, np.float32)
        for index, frame in enumerate(values.astype(np.float32)):
            self._mean = frame if self._mean is None else self._mean + (frame - self._mean) / MEMORY_FRAMES
            centred[index] = frame - self._mean
        return centred


class Movements:
    """Takes the descriptors of one face. Gives each frame's movement beside its neighbours', at a standard size."""

    def __init__(self, frame_projection: Floats) -> None:
        self._projection = frame_projection
        self._mean_remover = RunningMeanRemover()
        self._energy = 1.0
        self._context = Context(CONTEXT_REACH)

    def push(self, descriptors: Frames) -> Frames:
        return _flattened(self._context.push(descriptors.mapped(self._standardised)))

    def flush(self) -> Frames:
        return _flattened(self._context.flush())

    def _standardised(self, descriptors: Floats) -> Floats:
        movements = self._mean_remover.push(descriptors @ self._projection)
        for movement in movements:
            self._energy += (float(np.square(movement).mean()) - self._energy) / MEMORY_FRAMES
            movement /= max(self._energy, MIN_ENERGY) ** 0.5
        return movements


def _flattened(windows: Frames) -> Frames:
    return windows.mapped(lambda values: values.reshape(len(values), -1))


class LipFeatures:
    """Takes the descriptors of one face."""

    def __init__(self, projections: LipProjections) -> None:
        self._movements = Movements(projections.frame)
        self._projection = projections.context
        self._resampler = Resampler(FRAME_NS)

    def push(self, descriptors: Frames) -> Frames:
        return self._finish(self._movements.push(descriptors))

    def flush(self) -> Frames:
        return self._finish(self._movements.flush())

    def _finish(self, movements: Frames) -> Frames:
        return self._resampler.push(movements.mapped(lambda values: values @ self._projection))


class _PaperFace:
    def __init__(self, front_end: LipFrontEnd) -> None:
        self._descriptor, self._whitening = RawDescriptor(front_end.coder), front_end.whitening
        self._features = LipFeatures(front_end.projections)

    def push(self, mouth: Mouth) -> Frames:
        return self._features.push(self._descriptor.push(mouth).mapped(self._whitening.apply))

    def flush(self) -> Frames:
        return self._features.flush()


def lip_features_of(descriptors: Frames, projections: LipProjections) -> Frames:
    features = LipFeatures(projections)
    return join(features.push(descriptors), features.flush())
