"""The stages of the ROS graph, wired together in one thread with no ROS."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from avkws.audio.endpoint import DEFAULT_METHOD, EndpointDetector
from avkws.audio.spotter import AudioSpotter
from avkws.errors import AvkwsError
from avkws.events import (
    AudioChunk,
    CandidateBatch,
    Capture,
    Decision,
    Modality,
    Sense,
    SpeechActivity,
    SpotterEvent,
    View,
)
from avkws.fusion.fuser import Fuser
from avkws.fusion.strictness import Strictness
from avkws.model import Model
from avkws.vision.reader import LipReading
from avkws.vision.spotter import VisualSpotter


class Pipeline:
    """Spots keywords in one recording or one live stream."""

    def __init__(
        self,
        model: Model,
        keywords: Sequence[str] = (),
        modality: Modality = Modality.BOTH,
        endpoint_method: str = DEFAULT_METHOD,
        strictness: Strictness | None = None,
    ) -> None:
        self.notice: str | None = None
        self._visual: VisualSpotter | None = None
        try:
            self._visual = VisualSpotter(model) if Sense.VISUAL in modality.senses else None
        except AvkwsError as error:
            if modality is Modality.VISUAL:
                raise
            self.notice, modality = f"{error}; spotting by sound alone", Modality.AUDIO
        self._fuser = Fuser(model.fusion, model.labels(keywords), modality, strictness)
        self._endpoint = EndpointDetector(endpoint_method)
        self._audio = AudioSpotter(model, modality) if Sense.AUDIO in modality.senses else None
        self.watcher: Callable[[SpeechActivity], None] | None = None
        self._spotters = [spotter for spotter in (self._audio, self._visual) if spotter]
        self.modality = modality
        self.saw_face = False

    @property
    def view(self) -> View | None:
        """What the last picture showed."""
        return self._visual.view if self._visual else None

    @property
    def offset_ns(self) -> int | None:
        """How much later the pictures are stamped than the sound. None until that is known."""
        return self._visual.offset_ns if self._visual else None

    def run(self, captures: Iterable[Capture | LipReading]) -> Iterator[Decision]:
        """Every decision, accepted or not."""
        for capture in captures:
            yield from self.push(capture)
        yield from self.flush()

    def push(self, capture: Capture | LipReading) -> list[Decision]:
        """Lips that have been read already may stand in for their pictures."""
        if isinstance(capture, AudioChunk):
            if self._audio is None:
                return []
            activity = self._endpoint.push(capture) if self._audio.is_gated or self.watcher else []
            return self._route([*activity, *self._audio.push(capture)])
        if self._visual is None:
            return []
        events = self._visual.take(capture) if isinstance(capture, LipReading) else self._visual.push(capture)
        self.saw_face |= bool(self._visual.view.faces)
        return self._route(events)

    def flush(self) -> list[Decision]:
        return self._route([*self._endpoint.flush(), *(e for spotter in self._spotters for e in spotter.flush())])

    def _route(self, events: list[SpotterEvent]) -> list[Decision]:
        decisions = []
        queue = deque(events)
        while queue:
            event = queue.popleft()
            if isinstance(event, SpeechActivity):
                if self.watcher:
                    self.watcher(event)
                queue += self._audio.note(event) if self._audio else []
                continue
            if isinstance(event, CandidateBatch):
                queue += (rescore for spotter in self._spotters for rescore in spotter.rescore(event))
            decisions += self._fuser.push(event)
        return decisions
