"""Builds each kind of model from its stored fields, and checks that they fit together."""

from typing import Any

import numpy as np

from avkws.audio.encoder import EMBEDDING_SIZE, NO_WHOLE_WORD, PROJECTED_SIZE, Encoder
from avkws.audio.mfcc import FEATURE_COUNT
from avkws.events import Modality
from avkws.fusion.model import Calibration, FusionModel
from avkws.fusion.trust import Trust
from avkws.fusion.weights import WeightNetwork
from avkws.model import LipModel, Model
from avkws.search.gmm import GmmScorer
from avkws.search.hmm import HmmSet, SenseModel
from avkws.three_streams.classifier import Classifier, FullCovarianceScorer
from avkws.three_streams.combination import Exponents, ThreeStreams
from avkws.typed.embedding import WordEmbedder
from avkws.typed.model import PhoneModel
from avkws.typed.verifier import Verifier
from avkws.vision.descriptor import Whitening
from avkws.vision.features import LipFrontEnd, LipProjections
from avkws.vision.lip_network import PICTURE_FRAMES, LipNetwork
from avkws.vision.trackers import TRACKERS
from avkws.words.guesser import Guesser
from avkws.words.phones import STATE_COUNT


def phone_model_from(stored: Any) -> PhoneModel:
    encoder = Encoder(**{**stored["encoder"], "whole_words": tuple(stored["encoder"]["whole_words"])})
    embedder = WordEmbedder(**stored["embedder"])
    # The compiled code does not check its indices.
    columns = encoder.session.get_outputs()[0].shape[2]
    if encoder.projection.shape != (encoder.session.get_outputs()[-1].shape[2], PROJECTED_SIZE):
        raise ValueError("its projection and its network do not fit together")
    if columns != NO_WHOLE_WORD + 1 + len(encoder.whole_words) or len(embedder.output_biases) != EMBEDDING_SIZE:
        raise ValueError("its words and its network do not fit together")
    guesser = Guesser(**{**stored["guesser"], "sounds": tuple(stored["guesser"]["sounds"])})
    lips, trust = (LipNetwork(**stored["lips"]), Trust(**stored["trust"])) if stored["lips"] else (None, None)
    if lips and (lips.to_likelihoods.shape, lips.state_biases.size) != (
        (STATE_COUNT,) * 2,
        PICTURE_FRAMES * STATE_COUNT,
    ):
        raise ValueError("its lips have the wrong number of states")
    if lips and lips.landmarks not in TRACKERS:
        raise ValueError(f"its landmarks must be one of: {', '.join(TRACKERS)}")
    calibrations = _calibrations_from(stored["calibrations"], lips is not None)
    return PhoneModel(encoder, embedder, Verifier(**stored["verifier"]), guesser, calibrations, lips, trust)


def _calibrations_from(stored: Any, has_lips: bool) -> dict[Modality, Calibration]:
    return {
        modality: Calibration(**{key: float(value) for key, value in stored[modality].items()})
        for modality in (Modality if has_lips else [Modality.AUDIO])
    }


def model_from(stored: Any) -> Model:
    words = tuple(stored["fusion"]["words"])
    lips = weights = three_streams = None
    if stored["lips"] is not None:
        fields = stored["lips"]["front_end"]
        projections = LipProjections(**fields["projections"])
        front_end = LipFrontEnd(fields["codebooks"], Whitening(**fields["whitening"]), projections)
        lips = LipModel(front_end, _sense_from(stored["lips"]["search"], words, projections.context.shape[1]))
        if stored["fusion"]["three_streams"] is None:
            weights = WeightNetwork(**stored["fusion"]["weights"])
        else:
            three_streams = _three_streams_from(stored["fusion"]["three_streams"], words)
    calibrations = _calibrations_from(stored["fusion"]["calibrations"], lips is not None)
    fusion = FusionModel(words, calibrations, weights, three_streams, int(stored["fusion"]["hold_ns"]))
    return Model(_sense_from(stored["audio"], words, FEATURE_COUNT), lips, fusion)


def _three_streams_from(stored: Any, words: tuple[str, ...]) -> ThreeStreams:
    classifiers = tuple(
        Classifier(**{**fields, "scorer": FullCovarianceScorer(**fields["scorer"])}) for fields in stored["classifiers"]
    )
    if [len(classifier.stay_probabilities) for classifier in classifiers] != [len(words) + 1] * 3:
        raise ValueError("its words and its three classifiers do not fit together")
    return ThreeStreams(classifiers, Exponents(**stored["exponents"]))


def _sense_from(stored: Any, words: tuple[str, ...], feature_count: int) -> SenseModel:
    hmms = HmmSet(**{**stored["hmms"], "words": tuple(stored["hmms"]["words"])})
    scorer = GmmScorer(**stored["scorer"])
    # The compiled search does not check its indices.
    chains_in_order = hmms.bounds[0] == 0 and (np.diff(hmms.bounds) > 0).all() and len(hmms.bounds) > len(words) + 1
    sizes_agree = hmms.bounds[-1] == len(hmms.stay_probabilities) == len(scorer.weights)
    if not (chains_in_order and sizes_agree and hmms.words == words and scorer.means.shape[2] == feature_count):
        raise ValueError("its words, HMMs and mixtures do not fit together")
    return SenseModel(hmms, scorer, float(stored["entry_penalty"]), float(stored["scale"]))
