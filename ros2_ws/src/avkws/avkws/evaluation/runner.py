"""Runs the live pipeline over a recording under every condition, reading its lips only once for each resolution."""

import heapq
from collections.abc import Mapping, Sequence

from avkws.audio.blocks import BLOCK_SAMPLES, rechunk
from avkws.evaluation.conditions import Condition, NoiseMaker, with_noise
from avkws.evaluation.metrics import Detection, Outcome
from avkws.evaluation.references import Reference
from avkws.events import AudioChunk, Sense
from avkws.fusion.distinct import distinct
from avkws.model import Model
from avkws.pipeline import Pipeline
from avkws.sources.media import MediaFile
from avkws.units import SECOND
from avkws.vision.pace import Pace
from avkws.vision.reader import LipReader, LipReading


class Runner:
    def __init__(
        self, model: Model, keywords: Sequence[str], conditions: Sequence[Condition], noises: Mapping[str, NoiseMaker]
    ) -> None:
        self._model = model
        self._keywords = keywords
        self._conditions = conditions
        self._noises = noises

    def outcomes(self, reference: Reference) -> list[Outcome]:
        """One for each condition. A recording that lacks a sense is spotted without it, as it would be live."""
        media = MediaFile(reference.media)
        wave = media.wave() if Sense.AUDIO in media.senses else None
        widths = {c.mouth_width for c in self._conditions if c.mouth_width and Sense.VISUAL in media.senses}
        lips, video_end_ns = self._read_lips(media, widths) if widths else ({}, media.start_ns)
        duration_s = (max(video_end_ns, wave.end_ns if wave else media.start_ns) - media.start_ns) / SECOND

        def outcome(condition: Condition) -> Outcome:
            tracks: list[Sequence[AudioChunk | LipReading]] = [
                self._sound(wave, condition, reference) if wave else [],
                lips.get(condition.mouth_width or 0, []),
            ]
            stream = heapq.merge(*tracks, key=lambda item: item.end_ns)
            decisions = distinct(Pipeline(self._model, self._keywords, condition.modality).run(stream))
            return Outcome(duration_s, reference.words, [Detection.of(d, media.start_ns) for d in decisions])

        return [outcome(condition) for condition in self._conditions]

    def _sound(self, wave: AudioChunk, condition: Condition, reference: Reference) -> list[AudioChunk]:
        if Sense.AUDIO not in condition.modality.senses:
            return []
        if condition.noise and condition.snr_db is not None:
            wave = with_noise(wave, self._noises[condition.noise], condition.snr_db, reference.media)
        return list(rechunk([wave], BLOCK_SAMPLES))

    def _read_lips(self, media: MediaFile, widths: set[int]) -> tuple[dict[int, list[LipReading]], int]:
        """Also gives the time at which the last picture ends."""
        front_end = self._model.require_lips().front_end
        tracker, readers = front_end.new_tracker(), {width: LipReader(front_end, width) for width in widths}
        readings: dict[int, list[LipReading]] = {width: [] for width in widths}
        stamps_ns, pace, has_seen_face = [media.start_ns] * 2, Pace(), False
        for picture in media.pictures():
            stamps_ns = [stamps_ns[1], picture.stamp_ns]
            if pace.takes(picture.stamp_ns, has_seen_face):
                has_seen_face |= bool(faces := tracker.faces(picture))
                for width, reader in readers.items():
                    readings[width] += reader.push(picture, faces)
        return {width: [*readings[width], readers[width].flush()] for width in widths}, 2 * stamps_ns[1] - stamps_ns[0]
