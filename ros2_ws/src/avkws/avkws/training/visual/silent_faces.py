"""Faces without sound, whose phones are timed from an unknown moment near the start."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from avkws.errors import AvkwsError
from avkws.frames import Frames, join
from avkws.manifest import Recording, transcribed_rows
from avkws.training.visual.faces import Face, states_said
from avkws.units import FRAME_NS, SECOND, Integers
from avkws.vision.lip_network import LIKELIHOODS, PERIOD_NS, VIEW_SIZE, LipNetwork
from avkws.words.phones import UNIT_STATES

PhoneEdges = Sequence[Sequence[float]]  # for each word, the second at which each phone begins and the last one ends
MAX_SHIFT_FRAMES, FLOOR = 60, 0.1


def timed_recordings(manifest: Path) -> Iterator[tuple[Recording, PhoneEdges]]:
    for recording, place, row in transcribed_rows(manifest, on_task=False):
        if not row.get("phone_edges"):
            raise AvkwsError(f'{place}: "phone_edges" must give the times of each word\'s phones')
        yield recording, row["phone_edges"]


def silent_face(recording: Recording, phone_edges: PhoneEdges, pictures: Frames, lips: LipNetwork) -> Face | None:
    """The phones are moved together to where `lips` sees them best. None if they are not those of the words."""
    edges = [np.rint(np.array(word) * SECOND / FRAME_NS).astype(int) for word in phone_edges]
    if (states := _states(recording.words, edges)) is None:
        return None
    stream, rows = lips.new_face(), pictures.mapped(lambda v: np.pad(v.astype(np.float32), ((0, 0), (0, VIEW_SIZE))))
    seen = np.log(join(stream.push_rows(rows), stream.flush()).values[:, LIKELIHOODS] + FLOOR)
    shifted = np.stack([np.pad(states, (shift, len(seen)))[: len(seen)] for shift in range(MAX_SHIFT_FRAMES)])
    shift = int(seen[np.arange(len(seen)), shifted].sum(axis=1).argmax())
    word_edges = shift + np.array([word[[0, -1]] for word in edges])
    return Face(recording, pictures.values, shifted[shift], word_edges, pictures.start_ns - PERIOD_NS // 2)


def _states(words: Sequence[str], edges: Sequence[Integers]) -> Integers | None:
    """A phone's states share it evenly. One that only our accent has, as in "four", shares the last."""
    if len(words) != len(edges):
        return None
    states = np.zeros(edges[-1][-1], np.int64)
    for chain, word in zip(map(states_said, words), edges, strict=True):
        if abs((count := len(chain) // UNIT_STATES) - (len(word) - 1)) > 1:
            return None
        spans = list(pairwise([*word[: min(count, len(word) - 1)], word[-1]]))
        parts = np.split(np.array(chain), UNIT_STATES * np.arange(1, len(spans)))
        for (first, end), part in zip(spans, parts, strict=True):
            states[first:end] = part[((np.arange(end - first) + 0.5) * len(part) / (end - first)).astype(int)]
    return states
