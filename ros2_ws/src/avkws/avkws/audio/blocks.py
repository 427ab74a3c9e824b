"""Cuts any chunks into equal blocks at 16 kHz, so that no later stage can depend on the chunk size."""

from collections.abc import Iterable, Iterator

import av
import numpy as np

from avkws.events import AudioChunk
from avkws.units import MILLISECOND, SAMPLE_RATE_HZ, SECOND, Floats, samples_to_ns

BLOCK_SAMPLES = 640
MAX_SAMPLE = 8
STAMP_JITTER_NS = 5 * MILLISECOND
MAX_ERROR_NS, LASTING_NS = 200 * MILLISECOND, SECOND  # stamps that stay this far off for so long: the clock stepped
MAX_DRIFT = 1e-3  # sound cards run up to a few hundred parts per million off the system clock


class BlockCutter:
    """A block with sample index 0 begins a run of unbroken sound. Only a run's last block is short."""

    def __init__(self, block_samples: int = BLOCK_SAMPLES) -> None:
        self._block_samples = block_samples
        self._previous: AudioChunk | None = None
        self._resampler: av.AudioResampler | None = None
        self._waiting = np.zeros(0, np.float32)
        self._run_start_ns = self._samples_in = self._samples_out = self._wrong_for_ns = 0

    def push(self, chunk: AudioChunk) -> list[AudioChunk]:
        if not len(chunk.samples) or self._repeats_previous(chunk):
            return []
        blocks = []
        if self._continues_run(chunk) and self._wrong_for_ns < LASTING_NS:
            self._follow_drift(chunk)
        else:
            blocks = self.flush()
            self._run_start_ns, self._samples_in, self._samples_out, self._wrong_for_ns = chunk.stamp_ns, 0, 0, 0
            if chunk.rate_hz != SAMPLE_RATE_HZ:
                self._resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE_HZ)
        self._previous = chunk
        self._samples_in += len(chunk.samples)
        self._waiting = np.concatenate([self._waiting, *self._resampled(chunk)], dtype=np.float32)
        while len(self._waiting) >= self._block_samples:
            blocks.append(self._cut())
        return blocks

    def flush(self) -> list[AudioChunk]:
        if self._resampler:
            tail = [frame.to_ndarray()[0] for frame in self._resampler.resample(None)]
            self._waiting = np.concatenate([self._waiting, *tail])
        self._previous = self._resampler = None
        return [self._cut() for _ in range(0, len(self._waiting), self._block_samples)]

    def _repeats_previous(self, chunk: AudioChunk) -> bool:
        """As when a relay passes on a topic that is heard directly too."""
        previous = self._previous
        return bool(
            previous and previous.stamp_ns == chunk.stamp_ns and np.array_equal(previous.samples, chunk.samples)
        )

    def _continues_run(self, chunk: AudioChunk) -> bool:
        if self._previous is None or chunk.rate_hz != self._previous.rate_hz:
            return False
        counted_on = chunk.sample_index == self._previous.sample_index + len(self._previous.samples)
        return abs(chunk.stamp_ns - self._previous.end_ns) <= (SECOND if counted_on else STAMP_JITTER_NS)

    def _follow_drift(self, chunk: AudioChunk) -> None:
        error_ns = chunk.stamp_ns - self._run_start_ns - samples_to_ns(self._samples_in, chunk.rate_hz)
        self._wrong_for_ns = self._wrong_for_ns + chunk.end_ns - chunk.stamp_ns if abs(error_ns) > MAX_ERROR_NS else 0
        if abs(error_ns) > STAMP_JITTER_NS:
            step_ns = round(MAX_DRIFT * (chunk.end_ns - chunk.stamp_ns))
            self._run_start_ns += step_ns if error_ns > 0 else -step_ns

    def _resampled(self, chunk: AudioChunk) -> list[Floats]:
        samples = chunk.samples.astype(np.float32, copy=False)
        if not np.abs(samples).max() <= MAX_SAMPLE:  # true of NaN too
            samples = np.clip(np.nan_to_num(samples), -MAX_SAMPLE, MAX_SAMPLE)
        if self._resampler is None:
            return [samples]
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples[None]), format="flt", layout="mono")
        frame.rate = chunk.rate_hz
        return [resampled.to_ndarray()[0] for resampled in self._resampler.resample(frame)]

    def _cut(self) -> AudioChunk:
        samples, self._waiting = self._waiting[: self._block_samples], self._waiting[self._block_samples :]
        index = self._samples_out
        self._samples_out += len(samples)
        return AudioChunk(self._run_start_ns + samples_to_ns(index), SAMPLE_RATE_HZ, index, samples)


def rechunk(chunks: Iterable[AudioChunk], block_samples: int) -> Iterator[AudioChunk]:
    cutter = BlockCutter(block_samples)
    for chunk in chunks:
        yield from cutter.push(chunk)
    yield from cutter.flush()
