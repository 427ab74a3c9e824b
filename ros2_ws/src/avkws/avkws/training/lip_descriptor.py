"""Learns the lip descriptor's codebooks and whitening, and describes the training faces with them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.cluster import KMeans

from avkws.frames import Frames
from avkws.training.balance import recording_weights
from avkws.training.cache import Arrays, FeatureCache, fingerprint
from avkws.training.corpus import Corpus
from avkws.training.jobs import in_parallel
from avkws.training.lip_views import LipView
from avkws.training.projections import Scatter
from avkws.training.sound_views import view_counts
from avkws.units import Floats, Pixels
from avkws.vision.descriptor import CODES, DIFFERENCES, Whitening
from avkws.vision.stlf import BLOCK_LAYOUT, TextonCoder, block_patches
from avkws.words.phones import STATE_COUNT

VIEWS_PER_SPEAKER = 210
SAMPLED_VIEWS = 250  # for the codebooks and the whitening
PICTURES_FOR_CODEBOOKS = 750
CODEWORDS = 512
TEXTURE_DIMENSIONS, SHAPE_DIMENSIONS = 60, 12
MU = 0.36  # the paper's 1.2 lets texture, which carries over to new faces less well, outweigh shape


@dataclass(frozen=True)
class LipDescriptor:
    codebooks: Floats
    whitening: Whitening
    cache: FeatureCache

    def describe(self, views: Sequence[LipView]) -> list[Frames]:
        coder, whitening = TextonCoder(self.codebooks), self.whitening
        key = fingerprint(self.codebooks, whitening.shape, whitening.texture, whitening.mu)
        return in_parallel("Describing lips", lambda view: view.descriptors(coder, whitening, key, self.cache), views)


def varied_views(corpus: Corpus) -> list[LipView]:
    counts = view_counts([face.utterance.recording for face in corpus.faces], VIEWS_PER_SPEAKER, corpus.most_views)
    return [replace(f, variation=n) for f, count in zip(corpus.faces, counts, strict=True) for n in range(count)]


def learn_descriptor(views: Sequence[LipView], cache: FeatureCache) -> LipDescriptor:
    weights = recording_weights([view.utterance.recording for view in views])
    chosen = np.random.default_rng(0).choice(len(views), min(SAMPLED_VIEWS, len(views)), replace=False, p=weights)
    drawn = [views[index] for index in chosen]

    def crops_of(view: LipView) -> list[Pixels]:
        mouths = view.mouths()
        picked = np.linspace(0, len(mouths) - 1, PICTURES_FOR_CODEBOOKS // len(drawn) + 2).astype(int)[1:-1]
        return [mouths[index].crop for index in picked]

    def compute() -> Arrays:
        crops = [crop for crops in in_parallel("Sampling mouths", crops_of, drawn) for crop in crops]
        codebooks = learn_codebooks(crops)
        return {"codebooks": codebooks, **_learn_whitening(drawn, codebooks)}

    sources = [part for v in drawn for part in (v.utterance.recording.media, v.variation, v.utterance.unit_states)]
    settings = (PICTURES_FOR_CODEBOOKS, CODEWORDS, TEXTURE_DIMENSIONS, SHAPE_DIMENSIONS)
    learnt = cache.get("faces", ("descriptor", settings, *sources), compute)
    return LipDescriptor(learnt["codebooks"], Whitening(learnt["shape"], learnt["texture"], MU), cache)


def learn_codebooks(
    crops: Sequence[Pixels], codewords: int = CODEWORDS, layout: tuple[int, int] = BLOCK_LAYOUT
) -> Floats:
    def codebook_of(patches: Floats) -> Floats:
        return KMeans(codewords, init="random", n_init=1, max_iter=10, random_state=0).fit(patches).cluster_centers_

    blocks = np.concatenate([block_patches(crop, layout) for crop in crops], axis=1)
    return np.array(in_parallel("Learning codebooks", codebook_of, list(blocks)))


def _learn_whitening(views: Sequence[LipView], codebooks: Floats) -> Arrays:
    coder = TextonCoder(codebooks)
    raw = in_parallel(
        "Learning whitening", lambda v: v.raw_descriptors(coder).mapped(lambda x: x.astype(np.float16)), views
    )
    classes = np.concatenate([view.states_at(frames) for view, frames in zip(views, raw, strict=True)])

    def whitened_pca(columns: slice, kept: int) -> Floats:
        scatter = Scatter(STATE_COUNT, columns.stop - columns.start)
        scatter.add(np.concatenate([frames.values[:, columns] for frames in raw]), classes)
        return scatter.whitened_pca(kept)

    firsts = [CODES.start + CODEWORDS * block for block in range(len(codebooks))]
    return {
        "shape": whitened_pca(DIFFERENCES, SHAPE_DIMENSIONS),
        "texture": np.array([whitened_pca(slice(first, first + CODEWORDS), TEXTURE_DIMENSIONS) for first in firsts]),
    }
