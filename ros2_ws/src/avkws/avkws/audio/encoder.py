"""Runs the acoustic network on a stream of sound."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import onnxruntime

from avkws.audio.log_mel import log_mel
from avkws.audio.spectra import HOP, WINDOW
from avkws.events import AudioChunk
from avkws.frames import NO_FRAMES, Frames, join
from avkws.kernels import kernel
from avkws.onnx_steps import Steps, session_of
from avkws.units import FRAME_NS, Floats
from avkws.words.phones import STATE_COUNT, UNIT_STATES

STEP_FRAMES = 8  # the network takes 80 ms at a time
DELAY_FRAMES = 8  # and describes a frame when it has heard this many more
LEAD_FRAMES = 3  # its convolutions reach this far back
AFTER_FRAMES = 4  # no frame further past a word's end is looked at, which bounds the wait
MOST_STEPS = 2  # two at once cost only a third more than one, since most of the cost is reading the weights
STEP_POSITIONS = 2  # in the last layer
LEAD_SAMPLES, STEP_SAMPLES = WINDOW - HOP + LEAD_FRAMES * HOP, STEP_FRAMES * HOP

# The network's columns begin with the phone states, in which silence's three mean:
GAP = 0  # a silence too short to be a pause
PAUSE = 1  # the start of a pause
QUIET = 2  # the rest of it
PAUSE_FRAMES = 20  # "silence" is anything but the nearest talker
# Next comes an embedding of the word that has just ended, a column for no whole word, and one for each that it knows.
EMBEDDING_SIZE = 64
NO_WHOLE_WORD = STATE_COUNT + EMBEDDING_SIZE
# Last comes a unit vector that says what the frame sounds like, in any language: the cosine of two compares them.
PROJECTED_SIZE = 128
LIKENESS_SIZE = PROJECTED_SIZE + STATE_COUNT
LIKENESS = slice(-LIKENESS_SIZE, None)
HIDDEN_SHARE, FLATTENING = 0.6, 0.25  # a foreign sound lies between phones, so the unlikely ones count too


class Needs(NamedTuple):
    """What the search asks of the network at the moment."""

    haste: bool = True  # without it, a step waits for the next one
    likeness: bool = True  # only taught words need it; otherwise it is left at 0


@dataclass(frozen=True)
class Encoder:
    onnx: bytes
    whole_words: tuple[str, ...]
    # From the network's last layer to what varies with the word more than with the noise.
    projection: Floats  # (hidden, PROJECTED_SIZE)
    projection_bias: Floats  # (PROJECTED_SIZE,)

    @cached_property
    def session(self) -> onnxruntime.InferenceSession:
        return session_of(self.onnx)

    @cached_property
    def checksum(self) -> int:
        return zlib.crc32(self.onnx + self.projection_bias.tobytes())

    def step(self, steps: Steps, spectra: Floats, with_likeness: bool) -> Floats:
        """Shape (frames, columns), from the spectra of one step or more."""
        outputs = steps.take(spectra)
        if not with_likeness:
            return np.concatenate([outputs, np.zeros((len(outputs), LIKENESS_SIZE), np.float32)], 1)
        return np.concatenate(
            [outputs, _likeness(outputs, last_layer(steps) @ self.projection + self.projection_bias)], 1
        )


def last_layer(steps: Steps) -> Floats:
    """The network's, over the time that its last outputs describe. The rows after that are a step ahead."""
    return steps.last_rows[:-STEP_POSITIONS]


@kernel("(f4[:, ::1], f4[:, ::1])")
def _likeness(outputs: Floats, projected: Floats) -> Floats:
    columns = np.empty((len(outputs), LIKENESS_SIZE), np.float32)
    for frame, row in enumerate(outputs):
        hidden = projected[frame * len(projected) // len(outputs)]
        phones = np.exp(np.float32(FLATTENING) * row[:STATE_COUNT])
        phones[GAP], phones[PAUSE], phones[QUIET] = np.exp(row[:UNIT_STATES]).sum() ** FLATTENING, 0, 0
        columns[frame, :PROJECTED_SIZE] = hidden * np.sqrt(HIDDEN_SHARE / (np.square(hidden).sum() + 1e-9))
        columns[frame, PROJECTED_SIZE:] = phones * np.sqrt((1 - HIDDEN_SHARE) / np.square(phones).sum())
    return columns


class EncoderStream:
    """Turns one unbroken run of blocks into the log-probabilities of each frame."""

    def __init__(self, encoder: Encoder, needs: Callable[[], Needs] = Needs) -> None:
        self._encoder, self._steps, self._needs = encoder, Steps(encoder.session), needs
        self._samples = np.zeros(LEAD_SAMPLES, np.float32)
        self._end_ns: int | None = None
        self._early_frames = DELAY_FRAMES  # these describe the time before the run

    def push(self, block: AudioChunk) -> Frames:
        return self._encode(block.samples, block.end_ns, self._needs())

    def flush(self) -> Frames:
        """Silence follows the end, so that the last word is described and can be seen to be over."""
        if self._end_ns is None:
            return NO_FRAMES
        frames = DELAY_FRAMES + 2 * STEP_FRAMES
        needs = self._needs()._replace(haste=True)
        return self._encode(np.zeros(frames * HOP, np.float32), self._end_ns + frames * FRAME_NS, needs)

    def _encode(self, samples: Floats, end_ns: int, needs: Needs) -> Frames:
        self._samples, self._end_ns = np.concatenate([self._samples, samples]), end_ns
        parts = []
        while (ready := (len(self._samples) - LEAD_SAMPLES) // STEP_SAMPLES) >= (1 if needs.haste else MOST_STEPS):
            taken = min(ready, MOST_STEPS) * STEP_SAMPLES
            first_ns = end_ns - (len(self._samples) - LEAD_SAMPLES) * FRAME_NS // HOP - DELAY_FRAMES * FRAME_NS
            columns = self._encoder.step(self._steps, log_mel(self._samples[: LEAD_SAMPLES + taken]), needs.likeness)
            parts.append(Frames(first_ns + np.arange(len(columns)) * FRAME_NS, columns)[self._early_frames :])
            self._samples, self._early_frames = self._samples[taken:], 0
        return join(*parts)


def encoded(encoder: Encoder, wave: AudioChunk) -> Frames:
    """A whole recording at 16 kHz."""
    stream = EncoderStream(encoder)
    return join(stream.push(wave), stream.flush())


def silence_in(columns: Floats) -> Floats:
    """Its probability in each frame."""
    return np.exp(columns[:, :UNIT_STATES]).sum(axis=1)
