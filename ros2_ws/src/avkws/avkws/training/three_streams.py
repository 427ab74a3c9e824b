"""Builds three-stream fusion from a corpus: the classifiers from its filmed words, the exponents from trials."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from avkws.errors import AvkwsError
from avkws.events import Sense
from avkws.manifest import Recording
from avkws.three_streams.cepstra import observe_sound
from avkws.three_streams.classifier import Classifier
from avkws.three_streams.combination import Exponents, stream_log_likelihoods
from avkws.three_streams.stretch import Stretch, stretch_of
from avkws.training.alignment import Utterance
from avkws.training.corpus import Corpus
from avkws.training.jobs import in_parallel
from avkws.training.lip_views import LipView
from avkws.training.sound_views import rng_for, view_counts, wave_of
from avkws.training.stream_classifiers import REACHES, best_exponents, train_classifier
from avkws.training.trials import Trial

VIEWS_PER_SPEAKER, MOST_VIEWS = 400, 6
MOST_TAKES = 3000  # of one class


@dataclass(frozen=True)
class Take:
    recording: Recording
    word: int  # one past the last word stands for anything else
    stretch: Stretch


def takes_in(corpus: Corpus) -> list[Take]:
    def takes_of(job: tuple[LipView, int]) -> list[Take]:
        face, count = job
        recording, mouth = face.utterance.recording, face.mouth_shapes()
        wave, rng = wave_of(recording), rng_for(recording, "streams")
        sounds = [observe_sound(corpus.sound.in_random_noise(wave, rng)) for _ in range(count)]
        return [
            Take(recording, word, stretch)
            for sound in sounds
            for word, span in _spans(face.utterance, corpus.words, rng)
            if (stretch := stretch_of(sound, mouth, *span))
        ]

    counts = view_counts(
        [face.utterance.recording for face in corpus.faces], VIEWS_PER_SPEAKER, min(MOST_VIEWS, corpus.most_views)
    )
    found = in_parallel("Cutting out words", takes_of, list(zip(corpus.faces, counts, strict=True)))
    return [take for takes in found for take in takes]


def _spans(
    utterance: Utterance, words: tuple[str, ...], rng: np.random.Generator
) -> Iterator[tuple[int, tuple[int, int]]]:
    """Each word, and as a case of anything else, a stretch that is half in it."""
    for token in utterance.tokens:
        start_ns, end_ns = utterance.span_ns(token)
        shift_ns = int(rng.choice([-1, 1])) * (end_ns - start_ns) // 2
        yield words.index(token.word) if token.word in words else len(words), (start_ns, end_ns)
        yield len(words), (start_ns + shift_ns, end_ns + shift_ns)


def train_classifiers(takes: Sequence[Take], word_count: int) -> tuple[Classifier, ...]:
    by_class = [[take.stretch for take in takes if take.word == word] for word in range(word_count + 1)]
    thinned = [stretches[:: len(stretches) // MOST_TAKES + 1] for stretches in by_class]
    return tuple(in_parallel("Training classifiers", lambda reaches: train_classifier(thinned, *reaches), REACHES))


def fit_exponents(trials: Sequence[Trial], words: tuple[str, ...]) -> Exponents:
    """One row for each level of noise, filed under what the live estimate makes of that level."""
    levels = defaultdict(list)
    for trial in trials:
        sound, mouth = trial.observations[Sense.AUDIO], trial.observations[Sense.VISUAL]
        for word, span in _spans(trial.utterance, words, rng_for(trial.utterance.recording, "exponents")):
            if stretch := stretch_of(sound, mouth, *span):
                scores = stream_log_likelihoods(trial.classifiers, [stretch])[0]
                levels[trial.snr_db].append((stretch.snr_db, scores, word))
    if not levels:
        raise AvkwsError("no keyword could be held out to tune three-stream fusion: add recordings")
    tables = [map(np.array, zip(*level, strict=True)) for level in levels.values()]
    return Exponents.from_rows((np.median(snrs_db), best_exponents(scores, said)) for snrs_db, scores, said in tables)
