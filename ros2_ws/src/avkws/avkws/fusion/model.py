"""What training learns about fusing the senses, and where it puts the thresholds."""

from dataclasses import dataclass

import numpy as np

from avkws.events import Kind, Modality
from avkws.fusion.weights import WeightNetwork
from avkws.three_streams.combination import ThreeStreams
from avkws.units import MILLISECOND
from avkws.words.kinds import usual_kind
from avkws.words.vocabulary import USUAL_SENSITIVITY


@dataclass(frozen=True)
class Calibration:
    """Confidence is the logistic function of slope * score + intercept."""

    threshold: float
    slope: float
    intercept: float


@dataclass(frozen=True)
class FusionModel:
    words: tuple[str, ...]
    calibrations: dict[Modality, Calibration]
    # A model with lips has one of these.
    weights: WeightNetwork | None = None
    three_streams: ThreeStreams | None = None
    # A candidate waits this long for an overlapping rival that ends later, such as "nine" after "now".
    hold_ns: int = 200 * MILLISECOND

    @classmethod
    def rejecting_all(cls, words: tuple[str, ...]) -> "FusionModel":
        """For collecting scores before there are thresholds."""
        return cls(words, dict.fromkeys(Modality, Calibration(np.inf, 1, 0)))

    def kind_of(self, word: str) -> Kind:
        return usual_kind(word)

    def sensitivity_to(self, word: str) -> float:
        return USUAL_SENSITIVITY
