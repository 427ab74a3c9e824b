"""Runs the acoustic network on a stream of sound."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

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
LEAD_SAMPLES = WINDOW - HOP + LEAD_FRAMES * HOP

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

_NO_LIKENESS = np.zeros((STEP_FRAMES, LIKENESS_SIZE), np.float32)
_DESCRIBED_NS = (np.arange(STEP_FRAMES) - DELAY_FRAMES) * FRAME_NS  # from the start of a step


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
        """Shape (STEP_FRAMES, columns). Only taught words need the likeness, which is otherwise left at 0."""
        last_layer, outputs = steps.last_memory, steps.take(spectra)  # the outputs describe the step before
        if with_likeness:
            return np.concatenate([outputs, _likeness(outputs, last_layer @ self.projection + self.projection_bias)], 1)
        return np.concatenate([outputs, _NO_LIKENESS], 1)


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

    def __init__(self, encoder: Encoder, needs_likeness: Callable[[], bool] = lambda: True) -> None:
        self._encoder, self._steps, self._needs_likeness = encoder, Steps(encoder.session), needs_likeness
        self._samples = np.zeros(LEAD_SAMPLES, np.float32)
        self._end_ns: int | None = None
        self._early_frames = DELAY_FRAMES  # these describe the time before the run

    def push(self, block: AudioChunk) -> Frames:
        return self._encode(block.samples, block.end_ns)

    def flush(self) -> Frames:
        """Silence follows the end, so that the last word is described and can be seen to be over."""
        if self._end_ns is None:
            return NO_FRAMES
        frames = DELAY_FRAMES + 2 * STEP_FRAMES
        return self._encode(np.zeros(frames * HOP, np.float32), self._end_ns + frames * FRAME_NS)

    def _encode(self, samples: Floats, end_ns: int) -> Frames:
        self._samples, self._end_ns = np.concatenate([self._samples, samples]), end_ns
        parts = []
        while len(self._samples) >= (length := LEAD_SAMPLES + STEP_FRAMES * HOP):
            step_ns = end_ns - (len(self._samples) - LEAD_SAMPLES) * FRAME_NS // HOP
            columns = self._encoder.step(self._steps, log_mel(self._samples[:length]), self._needs_likeness())
            parts.append(Frames(step_ns + _DESCRIBED_NS, columns)[self._early_frames :])
            self._samples, self._early_frames = self._samples[STEP_FRAMES * HOP :], 0
        return join(*parts)


def encoded(encoder: Encoder, wave: AudioChunk) -> Frames:
    """A whole recording at 16 kHz."""
    stream = EncoderStream(encoder)
    return join(stream.push(wave), stream.flush())


def silence_in(columns: Floats) -> Floats:
    """Its probability in each frame."""
    return np.exp(columns[:, :UNIT_STATES]).sum(axis=1)
