"""Fusion's examples: both senses' views of each candidate, on new faces, with either sense made useless at times."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from avkws.audio.spotter import AudioSpotter
from avkws.evaluation import noise
from avkws.events import CandidateBatch, Evidence, Modality, Rescore, Sense, SpotterEvent, VideoFrame
from avkws.fusion.trust import cues_of
from avkws.model import Model
from avkws.sources.media import MediaFile
from avkws.training.visual.faces import Face
from avkws.training.visual.turning import turned
from avkws.typed.cues import SoundCues
from avkws.units import FRAME_NS, Floats
from avkws.vision.mouth import CROP_WIDTH
from avkws.vision.reader import LipReader
from avkws.vision.spotter import VisualSpotter

Track = Sequence[tuple[VideoFrame, Floats | None]]
SNR_DB = (-10, -5, 25)  # the lowest, the likeliest and the highest
VIEW_SHARES = {"good": 0.6, "other talker": 0.1, "far": 0.1, "turned": 0.1, "shaky": 0.06, "frozen": 0.04}


class Trial(NamedTuple):
    cues: Floats
    heard: float
    seen: float
    is_right: bool


def trials_of(
    model: Model, face: Face, track: Track, other: Track, talk: Floats, rng: np.random.Generator
) -> list[Trial]:
    """`track` is the face's own, `other` another recording's, and `talk` is what babble is made from."""
    wave, ears, eyes = MediaFile(face.recording.media).wave(), AudioSpotter(model, Modality.BOTH), VisualSpotter(model)
    background = (
        noise.babble(talk, len(wave.samples), rng) if rng.random() < 0.6 else noise.white(len(wave.samples), rng)
    )
    samples = noise.add_noise(wave.samples, background, rng.triangular(*SNR_DB))
    events = (
        ears.push(replace(wave, samples=samples * np.float32(0.05 / noise.speech_level(wave.samples)))) + ears.flush()
    )
    events += _look(model, eyes, track, other, rng)
    rescores = (r for e in events if isinstance(e, CandidateBatch) for s in (ears, eyes) for r in s.rescore(e))
    spans_ns = face.start_ns + face.edges * FRAME_NS
    mistakes: list[Trial] = []
    hits: dict[int, list[Trial]] = defaultdict(list)
    for rescore in rescores:
        assert isinstance(rescore, Rescore)
        candidate, views = rescore.candidate, {rescore.candidate.proposed_by.other: rescore.evidence}
        views[candidate.proposed_by] = candidate.evidence
        if (audio := views[Sense.AUDIO]) and (visual := views[Sense.VISUAL]):
            # A word that was said is often proposed several times, and only its best candidate counts.
            said = [
                number
                for number, (word, (start_ns, end_ns)) in enumerate(zip(face.recording.words, spans_ns, strict=True))
                if word == candidate.keyword and start_ns < candidate.end_ns and candidate.start_ns < end_ns
            ]
            trial = _trial(model.words.index(candidate.keyword), audio, visual, bool(said))
            (hits[said[0]] if said else mistakes).append(trial)
    return mistakes + [max(trials, key=lambda t: t.heard + t.seen / 2) for trials in hits.values()]


def _trial(word: int, audio: Evidence, visual: Evidence, is_right: bool) -> Trial:
    return Trial(cues_of(audio, visual), SoundCues(*audio.cues).said, visual.log_likelihood_ratios[word], is_right)


def _look(
    model: Model, eyes: VisualSpotter, track: Track, other: Track, rng: np.random.Generator
) -> Iterator[SpotterEvent]:
    view = rng.choice(list(VIEW_SHARES), p=list(VIEW_SHARES.values()))
    reader = LipReader(model.require_lips().front_end, int(rng.integers(6, 30)) if view == "far" else CROP_WIDTH)
    shake = rng.uniform(0.5, 4) * (view == "shaky")
    if view == "frozen":
        track = [(replace(track[0][0], stamp_ns=picture.stamp_ns), track[0][1]) for picture, _ in track]
    if view == "turned":
        yaw = rng.choice([-1, 1]) * rng.uniform(0.3, 1.1)
        track = [(picture, None) if points is None else turned(picture, points, yaw) for picture, points in track]
    for picture, points in other if view == "other talker" else track:
        shaken = {} if points is None else {1: points + shake * (rng.normal(size=points.shape) + rng.normal(size=2))}
        for reading in reader.push(picture, shaken):
            yield from eyes.take(reading)
    yield from eyes.take(reader.flush())
