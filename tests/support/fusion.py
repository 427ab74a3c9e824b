"""A fusion model that gives sound three quarters of the weight and accepts scores above 1."""

import numpy as np

from avkws.events import Candidate, Evidence, Modality, Sense, words_id_of
from avkws.fusion.model import Calibration, FusionModel
from avkws.fusion.weights import WeightNetwork
from avkws.units import FRAME_NS

WORDS = ("up", "down")
WORDS_ID = words_id_of(WORDS)
FUSION = FusionModel(
    WORDS,
    dict.fromkeys(Modality, Calibration(threshold=1, slope=1, intercept=0)),
    WeightNetwork(np.zeros((2, 6)), np.zeros(6), np.zeros(6), 0.75),
)


def candidate(word, start_frame, end_frame, score, sense=Sense.AUDIO):
    evidence = Evidence(tuple(score if other == word else -9.0 for other in WORDS), reliability=1.0)
    return Candidate(
        (end_frame + 10) * FRAME_NS, word, start_frame * FRAME_NS, end_frame * FRAME_NS, sense, evidence, WORDS_ID
    )
