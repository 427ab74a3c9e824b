"""The user's changes to a model's thresholds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from avkws.errors import AvkwsError
from avkws.fusion.model import FusionModel
from avkws.words.vocabulary import USUAL_SENSITIVITY

SENSITIVITY_RANGE = 4.0  # of thresholds, between a sensitivity of 0 and of 1


@dataclass(frozen=True)
class Strictness:
    threshold_offset: float = 0.0
    sensitivities: Mapping[str, float] = field(default_factory=dict)  # in place of the vocabulary's

    def __post_init__(self) -> None:
        if not np.isfinite(self.threshold_offset):
            raise AvkwsError(f"the threshold offset must be a finite number, not {self.threshold_offset}")

    def check_words(self, words: Sequence[str]) -> None:
        known = {word.casefold() for word in words}
        if unknown := [word for word in self.sensitivities if word.casefold() not in known]:
            raise AvkwsError(f"there is a sensitivity for {unknown[0]!r}, which is no keyword")

    def shifts(self, model: FusionModel) -> dict[str, float]:
        """What is added to each word's thresholds."""
        given = {word.casefold(): value for word, value in self.sensitivities.items()}
        sensitivities = {word: given.get(word.casefold(), model.sensitivity_to(word)) for word in model.words}
        return {
            w: self.threshold_offset + SENSITIVITY_RANGE * (USUAL_SENSITIVITY - s) for w, s in sensitivities.items()
        }
