"""Sound and pictures as a pipeline takes them."""

from dataclasses import replace

import numpy as np

from avkws.audio.blocks import BLOCK_SAMPLES, rechunk
from avkws.events import AudioChunk, Modality, VideoFrame
from avkws.pipeline import Pipeline
from avkws.sources.media import MediaFile
from avkws.units import SECOND

CLIP_S = 3


def blocks(samples, start_ns=0):
    return list(rechunk([AudioChunk(start_ns, 16000, 0, samples.astype(np.float32))], BLOCK_SAMPLES))


def merged(*tracks):
    return sorted((capture for track in tracks for capture in track), key=lambda capture: capture.end_ns)


def shifted(track, shift_ns):
    return [replace(capture, stamp_ns=capture.stamp_ns + shift_ns) for capture in track]


def accepted(model, stream, modality=Modality.BOTH):
    return [decision for decision in Pipeline(model, modality=modality).run(stream) if decision.accepted]


def words(model, stream, modality=Modality.BOTH):
    return [decision.keyword for decision in accepted(model, stream, modality)]


def monologue(rows):
    """GRID clips end to end: the samples, the pictures, and the true words in seconds."""
    sound, pictures, truth = [], [], []
    for number, row in enumerate(rows):
        clip, start_s = MediaFile(row["media"]), number * CLIP_S
        samples = clip.wave().samples[: CLIP_S * 16000]
        sound.append(np.pad(samples, (0, CLIP_S * 16000 - len(samples))))
        pictures += shifted(list(clip.pictures())[: CLIP_S * 25], start_s * SECOND)
        truth += [(word, start_s + start, start_s + end) for word, start, end in row["words"]]
    return np.concatenate(sound), pictures, truth


def side_by_side(left, right):
    return [VideoFrame(a.stamp_ns, np.hstack([a.pixels, b.pixels])) for a, b in zip(left, right, strict=False)]


def word_on_film(row, word):
    """One word of a GRID clip, as a command: its mouth is still and the room quiet around it."""
    start_s, end_s = next(times for said, *times in row["words"] if said == word)
    samples, pictures, _ = monologue([row])
    spoken, seen = samples[round(start_s * 16000) : round(end_s * 16000)], pictures[int(start_s * 25) :]
    seen = seen[: len(spoken) // 640 + 1]
    film = [seen[0]] * 25 + seen + [seen[-1]] * 24
    return np.pad(spoken, 16000), [replace(picture, stamp_ns=n * SECOND // 25) for n, picture in enumerate(film)]
