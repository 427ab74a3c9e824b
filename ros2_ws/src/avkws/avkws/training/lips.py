"""Trains the lips' projections and HMMs on described faces. The sound's alignment gives the labels."""

from collections.abc import Callable, Sequence

import numpy as np

from avkws.frames import Frames, join
from avkws.search.hmm import SenseModel
from avkws.training.balance import recording_weights
from avkws.training.examples import example_at_sound_frames
from avkws.training.hmms import LIP_RECIPE, train_sense
from avkws.training.lip_views import LipView
from avkws.training.projections import Scatter
from avkws.units import Floats
from avkws.vision.features import LipProjections, Movements, RunningMeanRemover, lip_features_of
from avkws.words.phones import STATE_COUNT

FRAME_DIMENSIONS, FRAME_SHRINKAGE = 12, 10.0
FEATURE_DIMENSIONS, CONTEXT_SHRINKAGE = 30, 0.01

Described = Sequence[tuple[LipView, Frames]]


def train_lips(
    described: Described, words: tuple[str, ...], frame_shrinkage: float = FRAME_SHRINKAGE
) -> tuple[LipProjections, SenseModel]:
    def centred(descriptors: Frames) -> Frames:
        return descriptors.mapped(RunningMeanRemover().push)

    frame = _discriminants(described, centred, FRAME_DIMENSIONS, frame_shrinkage)
    energies = [np.square(RunningMeanRemover().push(d.values @ frame)).mean() for _, d in described]
    frame /= np.sqrt(np.mean(energies))

    def movements_of(descriptors: Frames) -> Frames:
        movements = Movements(frame)
        return join(movements.push(descriptors), movements.flush())

    projections = LipProjections(frame, _discriminants(described, movements_of, FEATURE_DIMENSIONS, CONTEXT_SHRINKAGE))
    examples = [example_at_sound_frames(view.utterance, lip_features_of(d, projections)) for view, d in described]
    return projections, train_sense(examples, words, LIP_RECIPE)


def _discriminants(described: Described, prepare: Callable[[Frames], Frames], kept: int, shrinkage: float) -> Floats:
    weights = recording_weights([view.utterance.recording for view, _ in described])
    scatter = Scatter(STATE_COUNT, prepare(described[0][1]).values.shape[1])
    # Many views at a time, since adding to so large a matrix costs as much as a view's own product.
    for weight in np.unique(weights):
        alike = np.flatnonzero(weights == weight)
        for batch in np.array_split(alike, len(alike) // 50 + 1):
            prepared = [(described[index][0], prepare(described[index][1])) for index in batch.tolist()]
            states = np.concatenate([view.states_at(frames) for view, frames in prepared])
            scatter.add(np.concatenate([frames.values for _, frames in prepared]), states, weight)
    return scatter.discriminants(kept, shrinkage)
