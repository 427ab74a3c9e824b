"""What stands in for the visual spotter where lips cannot be read, so that the other stages do not wait for it."""

from avkws.events import (
    CandidateBatch,
    Hint,
    Rescore,
    Sense,
    SpeechActivity,
    SpotterEvent,
    VideoFrame,
    View,
)
from avkws.model import Model
from avkws.units import END_OF_TIME


class BlindSpotter:
    view = View(0, (), Hint.NO_FACE)
    offset_ns = None

    def listen_for(self, model: Model) -> None:
        pass

    def wants(self, stamp_ns: int) -> bool:
        return True

    def push(self, frame: VideoFrame) -> list[SpotterEvent]:
        return []

    def rescore(self, batch: CandidateBatch) -> list[SpotterEvent]:
        return [Rescore(candidate, None) for candidate in batch.candidates]

    def flush(self) -> list[SpotterEvent]:
        return [SpeechActivity(END_OF_TIME, Sense.VISUAL, active=False), CandidateBatch(END_OF_TIME, Sense.VISUAL, ())]
