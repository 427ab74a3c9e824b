"""The audio spotter: sound and speech activity in, candidates and re-scores out."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from avkws.audio.blocks import BlockCutter
from avkws.audio.declipping import Declipper
from avkws.audio.encoder import STEP_SAMPLES, EncoderStream
from avkws.audio.gate import DEFAULT_PRE_ROLL_NS, Gate
from avkws.audio.meter import Meter
from avkws.audio.mfcc import Mfcc
from avkws.events import AudioChunk, CandidateBatch, Modality, Sense, SpeechActivity, SpotterEvent
from avkws.frames import Frames, join
from avkws.kernels import compile_kernels
from avkws.model import Model
from avkws.progress import DEFAULT_MAX_WAIT_NS
from avkws.search.search import Search
from avkws.search.two_step import TwoStepSearch
from avkws.three_streams.cepstra import observe_sound
from avkws.typed.search import TypedSearch, TypedSense
from avkws.units import MILLISECOND
from avkws.vision.synchrony import visemes_of
from avkws.words.phones import STATE_COUNT

MAX_LAG_NS = 300 * MILLISECOND  # a report that is further behind is from an earlier run of sound


class AudioSpotter:
    def __init__(
        self,
        model: Model,
        modality: Modality,
        pre_roll_ns: int = DEFAULT_PRE_ROLL_NS,
        max_wait_ns: int = DEFAULT_MAX_WAIT_NS,
    ) -> None:
        compile_kernels()
        self._cutter, self._meter, self._declipper = BlockCutter(), Meter(), Declipper()
        self._new_front_end: Callable[[], Mfcc | EncoderStream] = Mfcc
        self._search = TwoStepSearch(self._new_search(model))
        self.is_gated = True
        if isinstance(model.audio, TypedSense):
            self._new_front_end = partial(EncoderStream, model.audio.encoder, lambda: self._typed_search.needs)
            self.is_gated = False  # the network must hear everything, and marks silence itself
        self._front_end = self._new_front_end()
        self._gate = Gate(modality.senses if self.is_gated else frozenset(), pre_roll_ns, max_wait_ns)
        self._observes = model.fusion.three_streams is not None
        self._times_lips = not self.is_gated and Sense.VISUAL in modality.senses
        self._ending = False
        self._runs = self._unreported_samples = 0

    @property
    def gaps(self) -> int:
        """How often sound was lost, or its stamps jumped."""
        return max(0, self._runs - 1)

    def listen_for(self, model: Model) -> None:
        """Other words, for the same network."""
        self._search.go_on_with(self._new_search(model))

    def push(self, chunk: AudioChunk) -> list[SpotterEvent]:
        return [event for block in self._cutter.push(chunk) for event in self._hear(block)]

    def note(self, activity: SpeechActivity) -> list[SpotterEvent]:
        if not self.is_gated:
            return []
        self._gate.note(activity)
        return self._search_released()

    def rescore(self, batch: CandidateBatch) -> list[SpotterEvent]:
        return self._search.rescore(batch)

    def flush(self) -> list[SpotterEvent]:
        """Ends the input. The last events follow once the gate has heard the end from both senses."""
        tail = join(*map(self._features, self._cutter.flush()), self._front_end.flush())
        self._front_end, self._ending = self._new_front_end(), True
        return self._take(tail)

    def _new_search(self, model: Model) -> Search:
        if isinstance(model.audio, TypedSense):
            self._typed_search = TypedSearch(model.audio, self._meter)
            return self._typed_search
        return Search(Sense.AUDIO, model.audio)

    def _hear(self, block: AudioChunk) -> list[SpotterEvent]:
        events = self._take(self._features(block))
        self._unreported_samples = 0 if events or self.is_gated else self._unreported_samples + len(block.samples)
        # While a step waits for the next, the report that fusion's heartbeat rests on is repeated.
        if self._unreported_samples >= STEP_SAMPLES and 0 < block.end_ns - self._search.reached_ns < MAX_LAG_NS:
            self._unreported_samples = 0
            return self._search.report(self._search.reached_ns, [])
        return events

    def _features(self, block: AudioChunk) -> Frames:
        if block.sample_index == 0:
            self._front_end, self._runs = self._new_front_end(), self._runs + 1
        self._meter.push(block)
        self._search.is_live = self._meter.is_live
        if self._observes:
            self._search.pass_on(observe_sound(block))
        samples = self._declipper.push(block.samples)
        return self._front_end.push(block if samples is block.samples else replace(block, samples=samples))

    def _take(self, frames: Frames) -> list[SpotterEvent]:
        if self._times_lips:
            self._search.pass_on(frames.mapped(lambda columns: visemes_of(np.exp(columns[:, :STATE_COUNT]))))
        self._gate.push(frames)
        return self._search_released()

    def _search_released(self) -> list[SpotterEvent]:
        events = [event for frames, is_open in self._gate.release() for event in self._search.push(frames, is_open)]
        if self._ending and self._gate.is_empty:
            self._ending = False
            events += self._search.finish()
        return events
