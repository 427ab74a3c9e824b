"""Everything that training learns."""

from collections.abc import Sequence
from dataclasses import dataclass

from avkws.errors import AvkwsError
from avkws.events import Modality
from avkws.fusion.model import FusionModel
from avkws.search.hmm import SenseModel
from avkws.vision.reader import FrontEnd


@dataclass(frozen=True)
class LipModel:
    front_end: FrontEnd
    search: SenseModel


@dataclass(frozen=True)
class Model:
    audio: SenseModel
    lips: LipModel | None
    fusion: FusionModel

    @property
    def words(self) -> tuple[str, ...]:
        return self.fusion.words

    @property
    def modality(self) -> Modality:
        return Modality.BOTH if self.lips else Modality.AUDIO

    def require_lips(self) -> LipModel:
        if self.lips is None:
            raise AvkwsError("this model cannot read lips")
        return self.lips

    def labels(self, keywords: Sequence[str]) -> dict[str, str]:
        """Maps each chosen word to the way the user wrote it. Choosing none chooses all."""
        known = {word.casefold(): word for word in self.words}
        labels = {known.get(keyword.casefold(), keyword): keyword for keyword in keywords or self.words}
        if unknown := [keyword for word, keyword in labels.items() if word not in self.words]:
            raise AvkwsError(
                f"unknown keyword {', '.join(map(repr, unknown))}: this model knows {', '.join(self.words)}"
            )
        return labels
