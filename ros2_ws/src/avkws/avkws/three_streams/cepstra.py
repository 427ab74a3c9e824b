"""What the three classifiers observe of sound: its power and 11 cepstra, at the video frame rate."""

import numpy as np

from avkws.audio.blocks import BLOCK_SAMPLES
from avkws.audio.mfcc import TO_CEPSTRA, mel_filters
from avkws.audio.spectra import FFT_SIZE
from avkws.events import AudioChunk
from avkws.frames import NO_FRAMES, Frames
from avkws.units import samples_to_ns

CEPSTRA = 11
PERIOD_NS = samples_to_ns(BLOCK_SAMPLES)

_TAPER = np.hamming(BLOCK_SAMPLES).astype(np.float32)
_FILTERS = mel_filters()


def observe_sound(chunk: AudioChunk) -> Frames:
    """A frame for each whole block of 16 kHz sound, stamped at its middle. The power comes first."""
    if not (count := len(chunk.samples) // BLOCK_SAMPLES):
        return NO_FRAMES
    blocks = chunk.samples[: count * BLOCK_SAMPLES].reshape(count, -1)
    centred = blocks - blocks.mean(axis=1, keepdims=True)
    # A block is longer than the filters' transform. Every other bin of one twice as long has their frequencies.
    spectra = np.abs(np.fft.rfft(centred * _TAPER, 2 * FFT_SIZE)[:, ::2]) ** 2
    cepstra = np.log(spectra @ _FILTERS + 1e-12) @ TO_CEPSTRA[:, 1 : CEPSTRA + 1]
    stamps_ns = chunk.stamp_ns + PERIOD_NS // 2 + PERIOD_NS * np.arange(count)
    return Frames(stamps_ns, np.column_stack([centred.var(axis=1), cepstra]).astype(np.float32))
