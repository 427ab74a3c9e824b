"""Makes one template of a word's takes."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from avkws.audio.blocks import rechunk
from avkws.audio.encoder import LIKENESS, Encoder, encoded
from avkws.audio.spectra import HOP
from avkws.enrolled.takes import MARGIN_FRAMES, Take
from avkws.enrolled.template import STATE_FRAMES, Template, match
from avkws.events import AudioChunk
from avkws.frames import join
from avkws.units import FRAME_NS, SAMPLE_RATE_HZ, Floats, Integers
from avkws.vision.lip_network import PROBABILITIES, LipNetwork
from avkws.words.phones import STATE_COUNT, UNIT_STATES

# Other voices and rooms, as a speed and a signal-to-noise ratio in dB.
VARIATIONS = ((1.0, 12), (0.88, 40), (1.12, 40), (0.92, 18), (1.08, 18), (0.8, 28), (1.2, 28))
MAX_VARIED_TAKES = 8  # more takes bring variety of their own
SEEDS, ROUNDS, SLACK_FRAMES = 3, 3, 10
SEEN_TAKES_FOR_HALF = 1.0  # with this many filmed takes, the lips' own view counts as much as what the sound implies


class _Hearing(NamedTuple):
    columns: Floats  # the word, and SLACK_FRAMES on each side

    @property
    def rows(self) -> Floats:
        return self.columns[:, LIKENESS]

    def even_edges(self) -> Integers:
        first, end = SLACK_FRAMES - STATE_FRAMES, len(self.columns) - SLACK_FRAMES + STATE_FRAMES
        return np.linspace(first, end, round((end - first) / STATE_FRAMES) + 1).round().astype(int)

    def similarity_to(self, states: Floats) -> float:
        return found.similarity if (found := match(states, self.rows, 2 * SLACK_FRAMES)) else 0.0

    def edges_in(self, states: Floats) -> Integers | None:
        return found.edges if (found := match(states, self.rows, 2 * SLACK_FRAMES)) else None


def taught(takes: Sequence[Take], encoder: Encoder, lips: LipNetwork | None) -> Template:
    rng = np.random.default_rng(0)
    plain = [_heard(take.samples, encoder) for take in takes]
    varied = [hearing for take in takes[-MAX_VARIED_TAKES:] for hearing in _varied(take, encoder, rng)]
    # A take of unusual length has probably been cut out badly.
    usual_frames = np.median([take.word_frames for take in takes]) + 2 * SLACK_FRAMES
    usual = sorted(plain, key=lambda hearing: abs(len(hearing.columns) - usual_frames))[:SEEDS]
    seeds = [_refined(_seed(hearing), plain) for hearing in usual]
    states = _refined(max(seeds, key=lambda seed: sum(h.similarity_to(seed) for h in plain)), plain + varied)
    alignments = [hearing.edges_in(states) for hearing in plain]
    implied = np.mean(
        [
            _means(np.exp(h.columns[:, :STATE_COUNT]), e)
            for h, e in zip(plain, alignments, strict=True)
            if e is not None
        ],
        0,
    )
    implied[:, 0], implied[:, 1:UNIT_STATES] = implied[:, :UNIT_STATES].sum(axis=1), 0  # the lips know one silence
    seen = [
        _means(_seen(take, lips), edges)
        for take, edges in zip(takes, alignments, strict=True)
        if lips and len(take.mouths) and edges is not None
    ]
    mixtures = sum(seen, SEEN_TAKES_FOR_HALF * implied) / (SEEN_TAKES_FOR_HALF + len(seen))
    return Template(states, mixtures.astype(np.float32))


def agreements(takes: Sequence[Take], encoder: Encoder) -> Floats:
    """Shape (takes, takes): how alike each two sound."""
    hearings = [_heard(take.samples, encoder) for take in takes]
    similarities = np.array([[other.similarity_to(seed) for other in hearings] for seed in map(_seed, hearings)])
    return np.maximum(similarities, similarities.T)


def _heard(samples: Floats, encoder: Encoder, speed: float = 1.0) -> _Hearing:
    first = round(MARGIN_FRAMES / speed) - SLACK_FRAMES
    return _Hearing(
        encoded(encoder, AudioChunk(0, SAMPLE_RATE_HZ, 0, samples)).values[first : len(samples) // HOP - first]
    )


def _varied(take: Take, encoder: Encoder, rng: np.random.Generator) -> Iterator[_Hearing]:
    level = take.samples[MARGIN_FRAMES * HOP : -MARGIN_FRAMES * HOP].std()
    for speed, snr_db in VARIATIONS:
        # Played faster, a voice is higher and its owner smaller.
        (played,) = rechunk([AudioChunk(0, round(speed * SAMPLE_RATE_HZ), 0, take.samples)], 2 * len(take.samples))
        spectrum = np.fft.rfft(rng.standard_normal(len(played.samples)))
        noise = np.fft.irfft(spectrum / np.arange(100, 100 + len(spectrum)) ** rng.uniform(0, 1), len(played.samples))
        noisy = played.samples + noise * level / noise.std() / 10 ** (snr_db / 20)
        yield _heard(noisy.astype(np.float32), encoder, speed)


def _seen(take: Take, lips: LipNetwork) -> Floats:
    """The lips' phone states, for the same rows as the take's hearing."""
    stream = lips.new_face()
    frames = join(stream.push_rows(take.mouths), stream.flush())
    stamps_ns = (MARGIN_FRAMES - SLACK_FRAMES + np.arange(take.word_frames + 2 * SLACK_FRAMES)) * FRAME_NS
    return frames.values[np.minimum(frames.stamps_ns.searchsorted(stamps_ns), len(frames) - 1), PROBABILITIES]


def _seed(hearing: _Hearing) -> Floats:
    return _unit(_means(hearing.rows, hearing.even_edges()))


def _refined(states: Floats, hearings: Sequence[_Hearing]) -> Floats:
    for _ in range(ROUNDS):
        aligned = [_means(h.rows, edges) for h in hearings if (edges := h.edges_in(states)) is not None]
        states = _unit(np.mean(aligned, axis=0))
    return states


def _means(rows: Floats, edges: Integers) -> Floats:
    return np.stack([rows[first:end].mean(axis=0) for first, end in pairwise(edges)])


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
