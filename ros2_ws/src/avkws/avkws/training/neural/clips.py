"""Stretches of the tape with the time of every word and the phone state of every frame."""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from avkws.audio.mfcc import mfcc_of
from avkws.audio.spectra import HOP, WINDOW
from avkws.events import AudioChunk
from avkws.files import write_whole
from avkws.frames import Frames
from avkws.manifest import Recording
from avkws.terminal import say
from avkws.training.alignment import StatesOf, align
from avkws.training.jobs import in_parallel
from avkws.training.neural.tape import Style, Take, Tape
from avkws.training.sound_views import level_with_hindsight
from avkws.units import SAMPLE_RATE_HZ, Integers

HELD_OUT_SHARE = 0.08
STATES, CLIPS = "states.npy", "clips.json"


class Word(NamedTuple):
    text: str
    first_frame: int
    end_frame: int


class Clip(NamedTuple):
    first_frame: int
    end_frame: int
    words: tuple[Word, ...]
    speaker: str
    source: int
    style: Style

    def part(self, first: int, end: int, margin_frames: int) -> "Clip":
        """Those words, with up to that much of the silence around them."""
        words = self.words[first:end]
        earliest = self.words[first - 1].end_frame if first else self.first_frame
        latest = self.words[end].first_frame if end < len(self.words) else self.end_frame
        edges = max(earliest, words[0].first_frame - margin_frames), min(latest, words[-1].end_frame + margin_frames)
        return Clip(*edges, words, self.speaker, self.source, self.style)

    @property
    def held_out(self) -> bool:
        """The verifier must learn how the network behaves on voices that are new to it."""
        return zlib.crc32(self.speaker.encode()) % 1000 < 1000 * HELD_OUT_SHARE


@dataclass(frozen=True)
class Labels:
    states: Integers  # for each frame of the tape
    clips: list[Clip]

    def save(self, folder: Path) -> None:
        np.save(folder / STATES, self.states)
        write_whole(folder / CLIPS, json.dumps(self.clips).encode())

    @classmethod
    def load(cls, folder: Path) -> "Labels":
        clips = [
            Clip(first, end, tuple(map(Word._make, words)), speaker, source, Style(style))
            for first, end, words, speaker, source, style in json.loads((folder / CLIPS).read_bytes())
        ]
        return cls(np.load(folder / STATES), clips)


def labelled(tape: Tape, states_of: StatesOf) -> Labels:
    """By forced alignment with Gaussian mixtures."""

    def features_of(take: Take) -> Frames:
        samples = np.pad(tape.samples[take.first_frame * HOP : take.end_frame * HOP], (WINDOW - HOP) // 2)
        return mfcc_of(AudioChunk(0, SAMPLE_RATE_HZ, 0, samples / np.float32(32768)), level=level_with_hindsight)

    takes = {Recording(Path(str(n)), t.speaker, tuple(t.words), on_task=False): t for n, t in enumerate(tape.takes)}
    states, clips = np.zeros(len(tape.samples) // HOP, np.int8), []
    for utterance in align(list(takes), in_parallel("Measuring", features_of, tape.takes), states_of):
        first, end, _, *origin = takes[utterance.recording]
        states[first:end] = utterance.unit_states
        words = (Word(token.word, first + token.frames.start, first + token.frames.stop) for token in utterance.tokens)
        clips.append(Clip._make([first, end, tuple(words), *origin]))
    if lost := len(takes) - len(clips):
        say(f"leaving out {lost} recordings that are too short for their words")
    return Labels(states, clips)
