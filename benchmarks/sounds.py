"""Dev recordings in noise, for the benchmarks of typed words."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from avkws.evaluation import noise
from avkws.units import SAMPLE_RATE_HZ
from support.data import rows_of

LEVEL = 0.05
COMMANDS = ["left", "right", "stop", "go", "yes", "no", "up", "down"]
PHRASES = ["computer", "jarvis", "view glass"]
HOMOPHONES = {"right": "write", "no": "know"}
GAP = SAMPLE_RATE_HZ * 3 // 4


def levelled(media: Path) -> np.ndarray:
    return LEVEL * noise.end_to_end([media])


def trimmed(media: Path, margin: int = 320) -> np.ndarray:
    """To what is within 20 dB of the speech's level, and `margin` samples more on each side."""
    samples = levelled(media)
    loud = np.flatnonzero(np.convolve(samples**2, np.ones(160) / 160, "same") > LEVEL**2 / 100)
    return samples[max(0, loud[0] - margin) : loud[-1] + margin]


def in_noise(takes: Sequence[np.ndarray], surroundings: str, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """The takes with gaps around them, and each one's start and end in seconds. `surroundings` is as in "babble 5"."""
    kind, snr_db = ("white", "50") if surroundings == "clean" else surroundings.split()
    speech = np.concatenate([np.pad(take * LEVEL / noise.speech_level(take), GAP) for take in takes])
    rng, length = np.random.default_rng(seed), len(speech)
    if kind == "white":
        added = noise.white(length, rng)
    else:
        added = noise.babble(_talkers(), length, rng) if kind == "babble" else noise.excerpt(_rooms(), length, rng)
    edges = np.cumsum([0, *(len(take) + 2 * GAP for take in takes)])
    return noise.add_noise(speech, added, float(snr_db)), np.column_stack(
        [edges[:-1] + GAP, edges[1:] - GAP]
    ) / SAMPLE_RATE_HZ


def talk_without(texts: Sequence[str], minutes: float = np.inf) -> np.ndarray:
    """Read sentences in random order, with no gaps but their own. Every other one is in ambience at 10 dB."""
    avoided = [*texts, *(HOMOPHONES[text] for text in texts if text in HOMOPHONES)]
    rows = rows_of("librispeech") + rows_of("speechocean")
    parts, length = [], 0
    for number in np.random.default_rng(0).permutation(len(rows)):
        if length < 60 * minutes * SAMPLE_RATE_HZ and not any(f" {t} " in f" {rows[number]['text']} " for t in avoided):
            sound, _ = in_noise([levelled(rows[number]["media"])], ("clean", "ambience 10")[len(parts) % 2], number)
            parts.append(sound[GAP:-GAP])
            length += len(parts[-1])
    return np.concatenate(parts)


@cache
def _talkers() -> np.ndarray:
    return noise.end_to_end([row["media"] for row in rows_of("librispeech")[::6]])


@cache
def _rooms() -> np.ndarray:
    return noise.end_to_end([row["media"] for row in rows_of("noise") if row["kind"] == "ambience"])
