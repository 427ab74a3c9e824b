"""The visual spotter: pictures in; lip activity, candidates and re-scores out."""

from collections import deque
from dataclasses import dataclass, field, replace
from math import radians

from avkws.events import (
    Candidate,
    CandidateBatch,
    Evidence,
    Hint,
    Sense,
    Speaker,
    SpeechActivity,
    SpotterEvent,
    VideoFrame,
    View,
)
from avkws.frames import Frames, Recent
from avkws.kernels import compile_kernels
from avkws.model import Model
from avkws.search.search import HISTORY_FRAMES, Place, Search
from avkws.search.two_step import Reporter
from avkws.three_streams.mouth_shape import observe_mouth
from avkws.typed.lips import LipSearch, LipSense
from avkws.units import END_OF_TIME, SECOND
from avkws.vision.hints import DEFAULT_FIELD_OF_VIEW_DEG, Hinter, bearing_of
from avkws.vision.landmarks import NOSE_TIP
from avkws.vision.pace import Pace
from avkws.vision.reader import LipReader, LipReading
from avkws.vision.synchrony import SOUND_LEAD_NS, STEP_NS, UPDATE_STEPS, OffsetEstimator, agreement, visemes_of

LOST_FACE_KEPT_NS = 3 * SECOND  # for re-scoring what it said last
KEPT_BEARINGS = 300


@dataclass
class _Face:
    search: Search
    visemes: Recent = field(default_factory=lambda: Recent(HISTORY_FRAMES))
    bearings: deque[tuple[int, float]] = field(default_factory=lambda: deque(maxlen=KEPT_BEARINGS))

    @property
    def seen_ns(self) -> int:
        return self.bearings[-1][0]

    def bearing_at(self, stamp_ns: int) -> float:
        return next(
            (bearing for seen_ns, bearing in reversed(self.bearings) if seen_ns <= stamp_ns), self.bearings[0][1]
        )


class VisualSpotter:
    """Each face is searched in the pictures' own time. What goes in and out is in the sound's."""

    def __init__(self, model: Model, field_of_view_deg: float = DEFAULT_FIELD_OF_VIEW_DEG) -> None:
        self._lips = model.require_lips()
        self._observes = model.fusion.three_streams is not None
        self._reads_phones = isinstance(self._lips.search, LipSense)
        self._tracker, self._reader = self._lips.front_end.new_tracker(), LipReader(self._lips.front_end)
        compile_kernels()
        self._field_of_view_rad = radians(field_of_view_deg)
        self._pace, self._hinter = Pace(), Hinter(self._field_of_view_rad)
        self._reporter = Reporter(Sense.VISUAL, self._evidence)
        self._faces: dict[int, _Face] = {}
        self._heard, self._estimator = Recent(HISTORY_FRAMES), OffsetEstimator()
        self._picture_ns = self._estimated_ns = self._promised_ns = -END_OF_TIME
        self.view = View(0, (), Hint.NO_FACE)

    @property
    def offset_ns(self) -> int | None:
        """How much later the pictures are stamped than the sound. None until that is known."""
        return self._estimator.offset_ns

    def listen_for(self, model: Model) -> None:
        self._lips = model.require_lips()
        for face in self._faces.values():
            earlier, face.search = face.search, self._new_search()
            face.search.take_over(earlier)

    def wants(self, stamp_ns: int) -> bool:
        """A picture that it would skip need not be decoded."""
        return self._pace.is_due(stamp_ns, follows_face=bool(self._faces))

    def push(self, frame: VideoFrame) -> list[SpotterEvent]:
        if not self._pace.takes(frame.stamp_ns, follows_face=bool(self._faces)):
            return []
        events = []
        for reading in self._reader.push(frame, self._tracker.faces(frame)):
            self.view = self._hinter.view_of(reading, frame.pixels)
            events += self.take(reading)
        return events

    def take(self, reading: LipReading) -> list[SpotterEvent]:
        if reading.end_ns < self._picture_ns:
            self._promised_ns = -END_OF_TIME
        self._picture_ns = reading.end_ns
        candidates = []
        for number, features in reading.lost.items():
            candidates += self._search(number, features) + self._faces[number].search.end_run()
        for number, seen in reading.faces.items():
            face = self._faces[number] = self._faces.get(number) or _Face(self._new_search())
            bearing_rad = bearing_of(seen.landmarks[NOSE_TIP, 0], reading.picture_width, self._field_of_view_rad)
            face.bearings.append((reading.end_ns, bearing_rad))
            candidates += self._search(number, seen.features)
            if self._observes:
                self._reporter.pass_on(observe_mouth(reading.end_ns, seen.landmarks))
        activity = SpeechActivity(reading.end_ns, Sense.VISUAL, any(face.moving for face in reading.faces.values()))
        events = [activity, *self._report(reading, candidates)]
        if reading.end_ns != END_OF_TIME:
            self._faces = {n: f for n, f in self._faces.items() if abs(reading.end_ns - f.seen_ns) < LOST_FACE_KEPT_NS}
            self._follow_offset(reading.end_ns)
        return events

    def rescore(self, batch: CandidateBatch) -> list[SpotterEvent]:
        if self._reads_phones and batch.sense is Sense.AUDIO:
            self._heard.add(batch.observations)
        return self._reporter.rescore(batch)

    def flush(self) -> list[SpotterEvent]:
        return self.take(self._reader.flush())

    def _new_search(self) -> Search:
        model = self._lips.search
        return LipSearch(model) if isinstance(model, LipSense) else Search(Sense.VISUAL, model)

    def _search(self, number: int, features: Frames) -> list[Candidate]:
        if not len(features):
            return []
        face = self._faces[number]
        if self._reads_phones:
            face.visemes.add(features.mapped(visemes_of))
        return [
            replace(c, evidence=replace(c.evidence, speaker=Speaker(number, face.bearing_at(c.end_ns))))
            for c in face.search.push(features)
        ]

    def _report(self, reading: LipReading, candidates: list[Candidate]) -> list[SpotterEvent]:
        offset_ns = self.offset_ns or 0
        ends_ns = [face.features.end_ns for face in reading.faces.values() if len(face.features)]
        if reading.faces and not ends_ns and not candidates:
            return []
        reached_ns = min(ends_ns, default=-END_OF_TIME if reading.faces else reading.end_ns)
        earliest_ns = self._promised_ns + 1  # a new offset must not take back a promise
        moved = [
            replace(
                c,
                stamp_ns=max(earliest_ns, c.stamp_ns - offset_ns),
                start_ns=c.start_ns - offset_ns,
                end_ns=c.end_ns - offset_ns,
            )
            for c in candidates
        ]
        self._promised_ns = max(self._promised_ns, reached_ns - offset_ns * (reached_ns != END_OF_TIME))
        return self._reporter.report(self._promised_ns, moved) if self._promised_ns > -END_OF_TIME // 2 else []

    def _follow_offset(self, picture_ns: int) -> None:
        period_ns = UPDATE_STEPS * STEP_NS
        if not 0 <= picture_ns - self._estimated_ns < 2 * period_ns:
            self._estimated_ns = picture_ns
        elif picture_ns - self._estimated_ns >= period_ns:
            self._estimated_ns += period_ns
            if self._faces and len(self._heard.frames):
                faces = [face.visemes.frames for face in self._faces.values()]
                self._estimator.add(self._heard.frames, faces, self._estimated_ns - SOUND_LEAD_NS)

    def _evidence(self, candidate: Candidate) -> Evidence | None:
        """From the face that moved most like the sound."""
        offset_ns = self.offset_ns or 0
        place = Place(candidate.keyword, candidate.start_ns + offset_ns, candidate.end_ns + offset_ns)
        heard, stretch = self._heard.frames, (candidate.start_ns, candidate.end_ns, offset_ns)
        faces = {number: face for number, face in self._faces.items() if face.search.words_id == candidate.words_id}
        agreements = {number: agreement(heard, face.visemes.frames, *stretch) for number, face in faces.items()}
        for number in sorted(faces, key=agreements.__getitem__, reverse=True):
            if evidence := faces[number].search.evidence(place):
                # A model of whole words has no visemes to compare, and goes by whether the lips suit some word.
                spoke = agreements[number].spoke if self._reads_phones else max(evidence.log_likelihood_ratios) > 0
                speaker = Speaker(number, faces[number].bearing_at(place.end_ns))
                return replace(evidence, speaker=speaker if spoke else None)
        return None
