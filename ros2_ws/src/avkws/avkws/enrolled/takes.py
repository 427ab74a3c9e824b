"""One recording of a word: cut out, checked, and stored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from avkws.audio.blocks import rechunk
from avkws.audio.encoder import Encoder, encoded, silence_in
from avkws.audio.spectra import HOP
from avkws.errors import AvkwsError
from avkws.events import AudioChunk, Capture
from avkws.files import packed, read_limited, unpacked
from avkws.frames import NO_FRAMES, Frames
from avkws.units import FRAME_NS, SAMPLE_RATE_HZ, SECOND, Floats, samples_to_ns
from avkws.vision.lip_network import LipNetwork, mouth_row
from avkws.vision.mouth import Mouth, MouthCropper

FORMAT = 1
MAX_RECORDING_S, MAX_FILE_BYTES = 30, 50_000_000
MIN_WORD_FRAMES, MAX_WORD_FRAMES = 12, 300
MARGIN_FRAMES = 50  # this much is kept on each side of the word
GAP_FRAMES = 30  # a shorter silence is part of the word
RIVAL_SHARE = 0.5  # of the word's energy
MIN_SNR_DB, MAX_CLIPPED_SHARE, SILENT_PEAK = 8.0, 0.1, 1e-4
MIN_PICTURES_PER_S = 9


class BadTakeError(AvkwsError):
    """Its message is the reason, for the person who spoke."""


@dataclass(frozen=True)
class Take:
    samples: Floats  # at 16 kHz; the word begins and ends MARGIN_FRAMES from the edges
    mouths: Frames  # as `mouth_row` gives them, timed from the first sample

    @property
    def word_frames(self) -> int:
        return len(self.samples) // HOP - 2 * MARGIN_FRAMES

    def stored(self) -> bytes:
        mouths = {"mouth_stamps_ns": self.mouths.stamps_ns, "mouths": self.mouths.values.astype(np.float16)}
        return packed({"format": FORMAT, "samples": self.samples.astype(np.float16), **mouths})


def read_take(path: Path) -> Take:
    try:
        arrays = unpacked(read_limited(path, MAX_FILE_BYTES), MAX_FILE_BYTES)
        if arrays["format"] != FORMAT:
            raise ValueError(f"this version reads format {FORMAT} only")
        mouths = Frames(arrays["mouth_stamps_ns"], arrays["mouths"].astype(np.float32))
        if (
            not MIN_WORD_FRAMES
            <= (take := Take(arrays["samples"].astype(np.float32), mouths)).word_frames
            <= MAX_WORD_FRAMES
        ):
            raise ValueError("its length is wrong")
    except OSError as error:
        raise AvkwsError(f"the take {path}: {error.strerror}; a vocabulary's data must move with it") from error
    except (ValueError, KeyError) as error:
        raise AvkwsError(f"{path} is damaged, or is no take from 'avkws enroll' ({error})") from error
    return take


def take_from(captures: Iterable[Capture], encoder: Encoder, lips: LipNetwork | None) -> Take:
    chunks: list[AudioChunk] = []
    mouths: list[Mouth] = []
    cropper, first_ns = MouthCropper(), None
    tracker = cache(lips.new_tracker) if lips else None  # only a video needs the face models
    for capture in captures:
        first_ns = capture.stamp_ns if first_ns is None else first_ns
        if capture.stamp_ns - first_ns > MAX_RECORDING_S * SECOND:
            raise BadTakeError(f"it is longer than {MAX_RECORDING_S} s; a take holds the word once")
        if isinstance(capture, AudioChunk):
            chunks.append(capture)
        elif tracker and (landmarks := tracker().push(capture)) is not None:
            mouths.append(cropper.push(capture, landmarks))
    if not (runs := list(rechunk(chunks, 2 * MAX_RECORDING_S * SAMPLE_RATE_HZ))):
        raise BadTakeError("it has no sound")
    wave = max(runs, key=lambda run: len(run.samples))
    samples = _padded(wave.samples - wave.samples.mean())
    first, end = _word_in(samples, encoder)
    _check_sound(wave.samples, (first - MARGIN_FRAMES) * HOP, (end - MARGIN_FRAMES) * HOP)
    kept = samples[(first - MARGIN_FRAMES) * HOP : (end + MARGIN_FRAMES) * HOP]
    start_ns = wave.stamp_ns + (first - 2 * MARGIN_FRAMES) * FRAME_NS
    return Take(kept, _mouths_over(mouths, start_ns, samples_to_ns(len(kept))))


def _padded(samples: Floats) -> Floats:
    """With faint hiss, since the word may fill the recording."""
    if len(samples) < MIN_WORD_FRAMES * HOP:
        raise BadTakeError("it is too short to hold a word")
    if (peak := np.abs(samples).max()) < SILENT_PEAK:
        raise BadTakeError("it is silent; is the microphone muted?")
    padded = np.pad(samples, MARGIN_FRAMES * HOP)
    return (0.3 / peak * padded + np.random.default_rng(0).normal(0, 1e-4, len(padded))).astype(np.float32)


def _word_in(samples: Floats, encoder: Encoder) -> tuple[int, int]:
    """Its first frame and the one after its last."""
    silence = silence_in(encoded(encoder, AudioChunk(0, SAMPLE_RATE_HZ, 0, samples)).values)
    spoken = MARGIN_FRAMES + np.flatnonzero(silence[MARGIN_FRAMES : len(samples) // HOP - MARGIN_FRAMES] < 0.5)
    runs = [
        (run[0], run[-1] + 1) for run in np.split(spoken, np.flatnonzero(np.diff(spoken) > GAP_FRAMES) + 1) if len(run)
    ]
    if not (runs := [(int(first), int(end)) for first, end in runs if end - first >= MIN_WORD_FRAMES]):
        raise BadTakeError("no speech was heard in it")
    energies = {run: np.square(samples[run[0] * HOP : run[1] * HOP]).sum() for run in runs}
    first, end = max(runs, key=energies.__getitem__)
    if sum(energy > RIVAL_SHARE * energies[first, end] for energy in energies.values()) > 1:
        raise BadTakeError("it has speech in more than one place; say the word once, with no pause inside it")
    if end - first > MAX_WORD_FRAMES:
        raise BadTakeError(f"the speech lasts more than {MAX_WORD_FRAMES // 100} s; say only the keyword")
    return first, end


def _check_sound(samples: Floats, first: int, end: int) -> None:
    word, around = samples[first:end], np.concatenate([samples[: max(0, first - 5 * HOP)], samples[end + 5 * HOP :]])
    if np.mean(np.abs(word) >= 0.98 * min(1, np.abs(word).max())) > MAX_CLIPPED_SHARE:
        raise BadTakeError("it is clipped; speak further from the microphone, or turn its gain down")
    powers = around[: len(around) // HOP * HOP].reshape(-1, HOP).var(axis=1)
    if len(powers) >= MIN_WORD_FRAMES and word.var() < np.median(powers) * 10 ** (MIN_SNR_DB / 10):
        raise BadTakeError("it is too noisy; speak nearer the microphone, or somewhere quieter")


def _mouths_over(mouths: Sequence[Mouth], start_ns: int, duration_ns: int) -> Frames:
    """None unless the face is there all through the word."""
    within = [mouth for mouth in mouths if 0 <= mouth.stamp_ns - start_ns <= duration_ns]
    stamps_ns, margin_ns = np.array([m.stamp_ns - start_ns for m in within], np.int64), MARGIN_FRAMES * FRAME_NS
    in_word_ns = stamps_ns[(stamps_ns > margin_ns) & (stamps_ns < duration_ns - margin_ns)]
    gaps_ns = np.diff([margin_ns, *in_word_ns, duration_ns - margin_ns])
    if gaps_ns.max() > SECOND / MIN_PICTURES_PER_S or (np.diff(stamps_ns) <= 0).any():
        return NO_FRAMES
    return Frames(stamps_ns, np.stack(list(map(mouth_row, within))))
