"""The default model's training, in stages that each keep their result in a work folder."""

import io
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import torch

from avkws.errors import AvkwsError
from avkws.events import Modality
from avkws.files import write_whole
from avkws.fusion.model import Calibration
from avkws.manifest import Recording, read_media, read_recordings
from avkws.training.alignment import StatesOf
from avkws.training.likeness import with_likeness
from avkws.training.neural.clips import CLIPS, Labels, labelled
from avkws.training.neural.examples import Examples, whole_words_in
from avkws.training.neural.fit import Lesson, fit
from avkws.training.neural.guesser import dictionary_examples, train_guesser
from avkws.training.neural.learner import Learner
from avkws.training.neural.scenes import PHONE_MIX, VERIFIER_MIX, WORD_MIX, Mix, Scenes
from avkws.training.neural.surroundings import Surroundings
from avkws.training.neural.tape import TAKES, Source, Style, Tape, record_tape, sounds_of
from avkws.training.neural.trials import heard_scenes, trials_in
from avkws.training.neural.verifier import fit_verifier
from avkws.training.neural.voices import synthetic_recordings
from avkws.training.neural.workplace import DEVICE
from avkws.typed.model import PhoneModel, Phrasebook
from avkws.words.dictionary import the_dictionary
from avkws.words.guesser import Guesser
from avkws.words.lexicon import Lexicon
from avkws.words.phones import states_in
from avkws.words.vocabulary import plain_words
from avkws.words.vocabulary_file import read_vocabulary

STEPS, VERIFIER_SCENES = 4800, 1000
CALIBRATION = Calibration(threshold=0.8, slope=0.8, intercept=1.3)  # settings, chosen on the dev recordings


@dataclass
class Recipe:
    speech: Sequence[tuple[Path, Style]]  # manifests
    noises: Sequence[Path]
    left_out: frozenset[str]  # words that are kept for testing typed keywords
    work: Path
    steps: int = STEPS

    def model(self) -> PhoneModel:
        encoder = with_likeness(self.learner.network.exported(), self.whole_words, self.tape.samples, self.noise)
        embedder = self.learner.word_embedder()
        scenes = heard_scenes(encoder, self._examples(VERIFIER_MIX, held_out=True), self.surroundings, VERIFIER_SCENES)
        trials = trials_in(scenes, Phrasebook(self.whole_words, embedder, Lexicon(self.guesser)), self.whole_words)
        return PhoneModel(encoder, embedder, fit_verifier(trials), self.guesser, {Modality.AUDIO: CALIBRATION})

    @cached_property
    def learner(self) -> Learner:
        torch.manual_seed(0)
        learner = Learner(len(self.whole_words))
        lessons = [
            Lesson(self._examples(mix, held_out=False), round(share * self.steps), whole_word_weight)
            for mix, share, whole_word_weight in ((PHONE_MIX, 0.8, 10), (WORD_MIX, 0.2, 25))
        ]
        fit(learner, lessons, self.surroundings, self.work / "network.safetensors")
        return learner.cpu().eval()

    @cached_property
    def guesser(self) -> Guesser:
        if not (path := self.work / "guesser.npz").exists():
            np.savez(content := io.BytesIO(), **asdict(train_guesser(dictionary_examples(the_dictionary()))))
            write_whole(path, content.getvalue())
        with np.load(path) as stored:
            return Guesser(**{**stored, "sounds": tuple(stored["sounds"].tolist())})

    @cached_property
    def states_of(self) -> StatesOf:
        """Nothing for a word that cannot be pronounced."""
        lexicon = Lexicon(self.guesser, read_vocabulary().pronunciations)

        @cache
        def states_of(word: str) -> list[int]:
            try:
                return states_in(lexicon.entry(plain_words(word)[0]).variants[0])
            except (AvkwsError, IndexError):
                return []

        return states_of

    @cached_property
    def tape(self) -> Tape:
        if not (self.work / TAKES).exists():
            sources = [Source(self._usable(manifest, n), style) for n, (manifest, style) in enumerate(self.speech)]
            synthetic = Source(synthetic_recordings(self.work / "voices", self.left_out), Style.SYNTHETIC)
            record_tape([*sources, synthetic], self.work)
        return Tape.load(self.work)

    @cached_property
    def labels(self) -> Labels:
        if not (self.work / CLIPS).exists():
            labelled(self.tape, self.states_of).save(self.work)
        return Labels.load(self.work)

    @cached_property
    def whole_words(self) -> tuple[str, ...]:
        return whole_words_in(self.labels.clips)

    @cached_property
    def noise(self) -> np.ndarray:
        return np.concatenate(list(sounds_of([media for manifest in self.noises for media in read_media(manifest)])))

    @cached_property
    def surroundings(self) -> Surroundings:
        return Surroundings(torch.from_numpy(self.tape.samples).to(DEVICE), torch.from_numpy(self.noise).to(DEVICE))

    def _examples(self, mix: Mix, held_out: bool) -> Examples:
        clips = [clip for clip in self.labels.clips if clip.held_out == held_out]
        return Examples(Scenes(clips, mix, self.whole_words), self.labels.states, self.whole_words)

    def _usable(self, manifest: Path, number: int) -> list[Recording]:
        return [
            replace(recording, speaker=f"{number}:{recording.speaker}")
            for recording in read_recordings(manifest, on_task=True)
            if recording.words
            and self.left_out.isdisjoint(recording.words)
            and all(map(self.states_of, recording.words))
        ]
