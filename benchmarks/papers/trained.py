"""Spotters that only the experiments need: one for each visual feature, and one on sound and lips joined."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import cycle
from typing import Any

import numpy as np

from avkws.audio.mfcc import mfcc_of
from avkws.evaluation.conditions import with_noise
from avkws.evaluation.metrics import Detection, Outcome
from avkws.evaluation.offline import decide
from avkws.events import AudioChunk, Modality, Sense
from avkws.frames import Frames
from avkws.fusion.distinct import distinct
from avkws.fusion.model import FusionModel
from avkws.manifest import read_media, read_recordings
from avkws.model_store import load_model
from avkws.search.hmm import SenseModel
from avkws.search.rescoring import evidence_for
from avkws.sources.media import MediaFile
from avkws.training.corpus import Corpus, prepare
from avkws.training.examples import Example, example_at_sound_frames, nearest_rows
from avkws.training.hmms import AUDIO_RECIPE, train_sense
from avkws.training.jobs import in_parallel
from avkws.training.lip_descriptor import SHAPE_DIMENSIONS, learn_descriptor, varied_views
from avkws.training.lip_views import LipView
from avkws.training.lips import FRAME_SHRINKAGE, train_lips
from avkws.units import SECOND
from avkws.vision.features import lip_features_of
from avkws.vision.sdf import DISTANCE_COUNT
from benchmarks.papers import grid
from benchmarks.papers.checkpoints import Checkpoints
from benchmarks.papers.dct import dct_features
from benchmarks.papers.merit import SNRS_DB, draws_of, merit
from support.data import DATA, TEST_WORDS

SPEECH_CORPORA = ("commands", "digits", "librispeech", "speechocean")
_TEXTURE = DISTANCE_COUNT + SHAPE_DIMENSIONS
WHOLE_DESCRIPTOR = "SDF+STLF with lip distances"
# Which columns of the model's descriptor each feature is.
COLUMNS = {
    "SDF": slice(DISTANCE_COUNT, _TEXTURE),
    "STLF": slice(_TEXTURE, None),
    "SDF+STLF": slice(DISTANCE_COUNT, None),
    "Lip distances": slice(DISTANCE_COUNT),
    WHOLE_DESCRIPTOR: slice(None),
}
FEW_DIMENSIONS, FEW_DIMENSIONS_SHRINKAGE = 100, 0.1


def measure(checkpoints: Checkpoints) -> dict[str, Any]:
    results = {
        "lips": {feature: checkpoints.get(lips_alone, feature) for feature in ("DCT", *COLUMNS)},
        "joined": checkpoints.get(feature_level_fusion),
    }
    for held in (_corpus, _described):
        held.cache_clear()
    return results


def lips_alone(feature: str) -> dict[str, Any]:
    _, tested, model = _lip_system(feature)
    return {"merit": merit([_outcomes(tested, model)]), "accuracy": _word_accuracy(tested, model)}


def feature_level_fusion() -> dict[str, dict[str, Any]]:
    """By noise, then by SNR. It can train only on the filmed sentences."""
    training, tested, _ = _lip_system(WHOLE_DESCRIPTOR)
    seen = defaultdict(list)
    for view, frames in training:
        seen[view.utterance.recording].append(example_at_sound_frames(view.utterance, frames).features)
    turns = {recording: cycle(views) for recording, views in seen.items()}
    examples = [
        Example(heard.utterance, np.hstack([heard.features, next(turns[heard.utterance.recording])]))
        for heard in _corpus().sound_examples
        if heard.utterance.recording in turns
    ]
    model = train_sense(examples, _corpus().words, AUDIO_RECIPE)
    waves = {s.reference.media: MediaFile(s.reference.media).wave() for s in grid.sentences("dev")}

    def outcomes(sounds: Sequence[AudioChunk]) -> list[Outcome]:
        return _outcomes([_joined(mfcc_of(sound), lips) for sound, lips in zip(sounds, tested, strict=True)], model)

    def in_noise(noise: str, snr_db: int) -> tuple[float, ...]:
        makers = draws_of(noise).values()
        return merit([outcomes([with_noise(w, make, snr_db, media) for media, w in waves.items()]) for make in makers])

    clean = merit([outcomes(list(waves.values()))])
    return {noise: {"clean": clean, **{str(snr): in_noise(noise, snr) for snr in SNRS_DB}} for noise in grid.NOISES}


def _joined(sound: Frames, lips: Frames) -> Frames:
    return sound.mapped(lambda values: np.hstack([values, lips.values[nearest_rows(lips.stamps_ns, sound.stamps_ns)]]))


def _lip_system(feature: str) -> tuple[list[tuple[LipView, Frames]], list[Frames], SenseModel]:
    """The features of the training views and of the unseen speakers, and the HMMs."""
    views, descriptors = _described()
    if feature == "DCT":
        descriptors = in_parallel("Taking DCTs", _dct_of, views)
    else:
        descriptors = [frames.mapped(lambda values: values[:, COLUMNS[feature]]) for frames in descriptors]
    count = len(views) - len(grid.sentences("dev"))
    shrinkage = FEW_DIMENSIONS_SHRINKAGE if descriptors[0].values.shape[1] < FEW_DIMENSIONS else FRAME_SHRINKAGE
    projections, model = train_lips(list(zip(views[:count], descriptors, strict=False)), _corpus().words, shrinkage)
    features = [lip_features_of(frames, projections) for frames in descriptors]
    return list(zip(views[:count], features, strict=False)), features[count:], model


def _dct_of(view: LipView) -> Frames:
    mouths = view.mouths()
    return Frames(np.array([mouth.stamp_ns for mouth in mouths]), dct_features(np.array([m.crop for m in mouths])))


def _outcomes(features: Sequence[Frames], model: SenseModel) -> list[Outcome]:
    """One stream of features is searched alike, whichever sense it is called."""

    def outcome(sentence: grid.Sentence, frames: Frames) -> Outcome:
        fusion = FusionModel.rejecting_all(model.hmms.words)
        decisions = distinct(decide({Sense.AUDIO: frames}, {Sense.AUDIO: model}, fusion, Modality.AUDIO))
        return Outcome(grid.SENTENCE_S, sentence.reference.words, [Detection.of(decision) for decision in decisions])

    return [outcome(sentence, frames) for sentence, frames in zip(grid.sentences("dev"), features, strict=True)]


def _word_accuracy(features: Sequence[Frames], model: SenseModel) -> float:
    """How often a digit or adverb beats the model's other words, when its times are given."""
    correct = []
    for sentence, frames in zip(grid.sentences("dev"), features, strict=True):
        for word in (word for word in sentence.reference.words if word.word in TEST_WORDS):
            evidence = evidence_for(model, frames, round(word.start_s * SECOND), round(word.end_s * SECOND))
            correct.append(bool(evidence) and model.hmms.words[np.argmax(evidence.log_likelihood_ratios)] == word.word)
    return 100 * float(np.mean(correct))


@cache
def _corpus() -> Corpus:
    recordings = read_recordings(DATA / "grid" / "train.jsonl", on_task=True)
    for corpus in SPEECH_CORPORA:
        recordings += read_recordings(DATA / corpus / "train.jsonl", on_task=False)
    return prepare(
        recordings, load_model("paper").words, read_media(DATA / "noise" / "train.jsonl"), grid.feature_cache()
    )


@cache
def _described() -> tuple[list[LipView], list[Frames]]:
    """The training views, then the unseen speakers."""
    training = varied_views(_corpus())
    views = training + [sentence.face for sentence in grid.sentences("dev")]
    return views, learn_descriptor(training, grid.feature_cache()).describe(views)
