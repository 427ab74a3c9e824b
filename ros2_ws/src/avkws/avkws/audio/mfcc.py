"""Mel-frequency cepstra with deltas and delta-deltas."""

from collections.abc import Callable

import numpy as np

from avkws.audio.levelling import Leveller
from avkws.audio.spectra import FFT_SIZE, HOP, WINDOW, power_spectra
from avkws.events import AudioChunk
from avkws.frames import NO_FRAMES, Context, Frames, join
from avkws.units import FRAME_NS, SAMPLE_RATE_HZ, Floats, samples_to_ns

BANDS, CEPSTRA = 26, 13
FEATURE_COUNT = 3 * CEPSTRA
LOWEST_HZ, HIGHEST_HZ = 60, 7400
PRE_EMPHASIS = 0.97

_SLOPE = np.arange(-2, 3) / 10
# Columns take the middle frame, the regression slope and the slope of slopes from nine frames.
_DYNAMICS = np.column_stack([np.eye(9)[4], np.pad(_SLOPE, 2), np.convolve(_SLOPE, _SLOPE)]).astype(np.float32)
# Shape (BANDS, CEPSTRA): the first columns of the orthonormal DCT.
_COSINES = np.cos(np.pi / BANDS * np.outer(np.arange(BANDS) + 0.5, np.arange(CEPSTRA)))
TO_CEPSTRA = (_COSINES / np.linalg.norm(_COSINES, axis=0)).astype(np.float32)


def mel_filters(warp: float = 1.0) -> Floats:
    """Shape (FFT_SIZE / 2 + 1, BANDS), with the pre-emphasis folded in. `warp` imitates another vocal tract."""
    hz = np.fft.rfftfreq(FFT_SIZE, 1 / SAMPLE_RATE_HZ)
    heard_hz = np.interp(hz, [0, 5000, SAMPLE_RATE_HZ / 2], [0, 5000 * warp, SAMPLE_RATE_HZ / 2])
    edges, step = np.linspace(np.log1p(LOWEST_HZ / 700), np.log1p(HIGHEST_HZ / 700), BANDS + 2, retstep=True)
    triangles = np.maximum(0, 1 - np.abs(np.log1p(heard_hz / 700)[:, None] - edges[1:-1]) / step)
    emphasis = np.abs(1 - PRE_EMPHASIS * np.exp(-2j * np.pi * hz / SAMPLE_RATE_HZ)) ** 2
    return (triangles * emphasis[:, None]).astype(np.float32)


class Mfcc:
    """Takes the blocks of one unbroken run of 16 kHz sound."""

    def __init__(self, warp: float = 1.0, level: Callable[[Floats], Floats] | None = None) -> None:
        """`level` replaces the live levelling of the band powers."""
        self._filters = mel_filters(warp)
        self._level = level or Leveller(BANDS).push
        self._context = Context(reach=len(_DYNAMICS) // 2)
        self._unused = np.zeros(0, np.float32)

    def push(self, block: AudioChunk) -> Frames:
        first_ns = block.stamp_ns + samples_to_ns((WINDOW - HOP) // 2 - len(self._unused))
        self._unused = samples = np.concatenate([self._unused, block.samples])
        if len(samples) < WINDOW:
            return NO_FRAMES
        cepstra = np.log(self._level(power_spectra(samples) @ self._filters)) @ TO_CEPSTRA
        self._unused = samples[len(cepstra) * HOP :]
        return _with_dynamics(self._context.push(Frames(first_ns + FRAME_NS * np.arange(len(cepstra)), cepstra)))

    def flush(self) -> Frames:
        return _with_dynamics(self._context.flush())


def _with_dynamics(windows: Frames) -> Frames:
    return windows.mapped(lambda values: (values @ _DYNAMICS).reshape(len(values), -1))


def mfcc_of(wave: AudioChunk, warp: float = 1.0, level: Callable[[Floats], Floats] | None = None) -> Frames:
    mfcc = Mfcc(warp, level)
    return join(mfcc.push(wave), mfcc.flush())
