"""The whole of training: fusion is learnt out of fold, then the HMMs are trained on everything."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from avkws.audio.mfcc import mfcc_of
from avkws.errors import AvkwsError
from avkws.events import Sense
from avkws.frames import Frames
from avkws.manifest import Recording
from avkws.model import LipModel, Model
from avkws.search.hmm import SenseModel
from avkws.terminal import say
from avkws.three_streams.cepstra import observe_sound
from avkws.three_streams.classifier import Classifier
from avkws.three_streams.combination import ThreeStreams
from avkws.training.alignment import Utterance
from avkws.training.cache import FeatureCache
from avkws.training.corpus import Corpus
from avkws.training.folds import held_out_folds, is_speaker_disjoint
from avkws.training.fusion import calibrate, fit_scales
from avkws.training.hmms import AUDIO_RECIPE, train_sense
from avkws.training.jobs import in_parallel
from avkws.training.lip_descriptor import learn_descriptor, varied_views
from avkws.training.lips import train_lips
from avkws.training.sound_views import in_white_noise
from avkws.training.three_streams import fit_exponents, takes_in, train_classifiers
from avkws.training.trials import Trial
from avkws.training.weights import train_weights
from avkws.vision.features import LipFrontEnd, lip_features_of
from avkws.vision.mouth import CROP_WIDTH

# The paper's conditions for the weight network, with quiet and with hopeless sound added at the ends.
WHITE_NOISE_SNRS_DB = (50, 20, 10, 0, -10)
MOUTH_WIDTHS = (100, 50, 25)


def train(corpus: Corpus, cache: FeatureCache, three_streams: bool = False) -> Model:
    if three_streams and not corpus.faces:
        raise AvkwsError("three-stream fusion needs recordings that show a face")
    trainer = _Trainer(corpus, cache, three_streams)
    folds, trials = _folds(corpus), []
    for number, fold in enumerate(folds, 1):
        say(f"fold {number} of {len(folds)}")
        trials += trainer.trials(fold)
    say("the final model")
    audio, lips, classifiers = trainer.without(set())

    senses = {Sense.AUDIO, Sense.VISUAL} if lips else {Sense.AUDIO}
    scales = fit_scales([trial for trial in trials if trial.is_complete(senses)], corpus.words)
    trials = [trial.scaled(scales) for trial in trials]
    complete = [trial for trial in trials if trial.is_complete(senses)]
    streams = ThreeStreams(classifiers, fit_exponents(complete, corpus.words)) if three_streams else None
    weights = train_weights(complete, corpus.words) if lips and not three_streams else None
    if lips:
        lips = replace(lips, search=replace(lips.search, scale=scales[Sense.VISUAL]))
    return Model(replace(audio, scale=scales[Sense.AUDIO]), lips, calibrate(trials, corpus.words, weights, streams))


def _folds(corpus: Corpus) -> list[set[Recording]]:
    recordings = [utterance.recording for utterance in corpus.utterances]
    filmed = [view.utterance.recording for view in corpus.faces]
    folds = held_out_folds(recordings, corpus.words, filmed or [r for r in recordings if r.on_task])
    if not all(is_speaker_disjoint(fold, recordings) for fold in folds):
        say("too few speakers to hold any out, so the thresholds suit only the speakers in the manifest")
    return folds


class _Trainer:
    """Holds what every fold shares."""

    def __init__(self, corpus: Corpus, cache: FeatureCache, three_streams: bool) -> None:
        self._corpus = corpus
        self._three_streams = three_streams
        views = varied_views(corpus)
        self._descriptor = learn_descriptor(views, cache) if views else None
        self._described = list(zip(views, self._descriptor.describe(views), strict=True)) if self._descriptor else []
        self._takes = takes_in(corpus) if three_streams else []

    def without(self, held_out: set[Recording]) -> tuple[SenseModel, LipModel | None, tuple[Classifier, ...]]:
        words, lips = self._corpus.words, None
        examples = [example for example in self._corpus.sound_examples if example.utterance.recording not in held_out]
        if self._descriptor:
            described = [pair for pair in self._described if pair[0].utterance.recording not in held_out]
            projections, search = train_lips(described, words)
            lips = LipModel(LipFrontEnd(self._descriptor.codebooks, self._descriptor.whitening, projections), search)
        takes = [take for take in self._takes if take.recording not in held_out]
        return train_sense(examples, words, AUDIO_RECIPE), lips, train_classifiers(takes, len(words)) if takes else ()

    def trials(self, held_out: set[Recording]) -> list[Trial]:
        audio, lips, classifiers = self.without(held_out)
        models = {Sense.AUDIO: audio, Sense.VISUAL: lips.search} if lips else {Sense.AUDIO: audio}
        seen = self._held_out_lips(held_out, lips) if lips else {}
        faces = {face.utterance.recording: face for face in self._corpus.faces if self._three_streams}

        def trials_of(utterance: Utterance) -> list[Trial]:
            recording, trials = utterance.recording, []
            if not recording.on_task:
                return [Trial(utterance, {Sense.AUDIO: self._corpus.sound.plain(recording)}, models)]
            views = [{Sense.VISUAL: features} for features in seen.get(recording, [])] or [{}]
            mouth = faces[recording].mouth_shapes() if recording in faces else None
            for snr_db in WHITE_NOISE_SNRS_DB:
                wave = in_white_noise(recording, snr_db)
                heard = {Sense.AUDIO: mfcc_of(wave)}
                observed = {Sense.AUDIO: observe_sound(wave), Sense.VISUAL: mouth} if mouth else {}
                trials += [Trial(utterance, heard | view, models, snr_db, observed, classifiers) for view in views]
            return trials

        utterances = [utterance for utterance in self._corpus.utterances if utterance.recording in held_out]
        return [trial for trials in in_parallel("Preparing trials", trials_of, utterances) for trial in trials]

    def _held_out_lips(self, held_out: set[Recording], lips: LipModel) -> dict[Recording, list[Frames]]:
        assert self._descriptor
        # The three classifiers see only landmarks, which a lowered crop leaves as they were.
        widths: Sequence[int] = [CROP_WIDTH] if self._three_streams else MOUTH_WIDTHS
        faces = [face for face in self._corpus.faces if face.utterance.recording in held_out]
        views = [replace(face, mouth_width=width) for face in faces for width in widths]
        features = defaultdict(list)
        for view, frames in zip(views, self._descriptor.describe(views), strict=True):
            features[view.utterance.recording].append(
                lip_features_of(frames, cast(LipFrontEnd, lips.front_end).projections)
            )
        return features
