"""All the training speech end to end in one file, with a list of who says what."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from avkws.audio.spectra import HOP
from avkws.evaluation.noise import speech_level
from avkws.files import write_whole
from avkws.manifest import Recording
from avkws.sources.media import MediaFile
from avkws.units import Integers

STORED_LEVEL = 1000  # the speech level of every recording, in steps of 16-bit sound
SAMPLES, TAKES = "samples.pcm", "takes.json"


class Style(StrEnum):
    NATURAL = "natural"
    SCRIPTED = "scripted"  # the sentences follow a grammar, which must not be learnt
    SYNTHETIC = "synthetic"


class Source(NamedTuple):
    recordings: Sequence[Recording]
    style: Style


class Take(NamedTuple):
    first_frame: int
    end_frame: int
    words: Sequence[str]
    speaker: str
    source: int
    style: Style


@dataclass(frozen=True)
class Tape:
    samples: Integers  # (frames * HOP,)
    takes: list[Take]

    @classmethod
    def load(cls, folder: Path) -> "Tape":
        takes = [Take._make([*fields, Style(style)]) for *fields, style in json.loads((folder / TAKES).read_bytes())]
        return cls(np.asarray(np.memmap(folder / SAMPLES, np.int16, "c")), takes)


def record_tape(sources: Sequence[Source], folder: Path) -> None:
    takes, frame = [], 0
    with (folder / SAMPLES).open("wb") as file:
        for number, (recordings, style) in enumerate(sources):
            for recording, samples in zip(recordings, sounds_of([r.media for r in recordings]), strict=True):
                samples.tofile(file)
                first, frame = frame, frame + len(samples) // HOP
                takes.append((first, frame, recording.words, recording.speaker, number, style))
    write_whole(folder / TAKES, json.dumps(takes).encode())


def sounds_of(files: Sequence[Path]) -> Iterator[Integers]:
    with ProcessPoolExecutor() as pool:  # decoding holds the interpreter lock
        yield from tqdm(pool.map(_read, files, chunksize=20), "Reading", len(files), mininterval=5)


def _read(media: Path) -> Integers:
    samples = MediaFile(media).wave().samples
    samples = samples[: len(samples) // HOP * HOP] * (STORED_LEVEL / (speech_level(samples) + 1e-9))
    return np.clip(samples, -32768, 32767).astype(np.int16)
