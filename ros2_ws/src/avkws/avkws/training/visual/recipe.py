"""Gives a model for typed words its lips, in stages that each keep their result in a work folder."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.torch import load_file, save

from avkws.errors import AvkwsError
from avkws.evaluation.noise import end_to_end
from avkws.events import Modality
from avkws.files import write_whole
from avkws.frames import Frames
from avkws.fusion.model import Calibration
from avkws.manifest import Recording, read_recordings
from avkws.sources.media import MediaFile
from avkws.terminal import say
from avkws.training.cache import Arrays, FeatureCache
from avkws.training.jobs import in_parallel
from avkws.training.neural.workplace import DEVICE
from avkws.training.visual.faces import Face, heard_face, pictures_in, tracked
from avkws.training.visual.fit import finished, fit_network, without_words
from avkws.training.visual.network import Network
from avkws.training.visual.silent_faces import PhoneEdges, silent_face, timed_recordings
from avkws.training.visual.trials import Trial, trials_of
from avkws.training.visual.trust import fit_trust
from avkws.typed.model import PhoneModel
from avkws.vision.lip_network import LipNetwork
from avkws.words.vocabulary_file import chosen_vocabulary

STEPS, FOLD_SHARE = 15_000, 0.2  # a fold's network is trained for this share of the steps
FIRST_STEPS = 1000
FOLDS, DRAWS, BABBLE_CLIPS, MIN_LETTERS = 2, 3, 100, 3
# Settings, chosen on the dev recordings.
CALIBRATIONS = {Modality.BOTH: Calibration(2.0, 0.8, 0.5), Modality.VISUAL: Calibration(1.0, 0.8, -1.0)}


@dataclass
class Recipe:
    """Each fold leaves out half the words and half the speakers, though never the one with most clips."""

    sound: PhoneModel
    faces_manifest: Path
    talk_manifest: Path
    work: Path
    landmarks: str = "mediapipe"
    steps: int = STEPS
    silent_manifests: Sequence[Path] = ()

    def model(self) -> PhoneModel:
        trust = fit_trust([trial for fold in range(FOLDS) for trial in self.trials(fold)])
        return replace(self._with(self._network("all", self.faces + self.silent_faces, self.steps)), trust=trust)

    @cached_property
    def faces(self) -> list[Face]:
        def read(recording: Recording) -> Face | None:
            pictures = self._pictures(recording)
            return heard_face(recording, pictures, self.sound.encoder) if len(pictures) else None

        faces = list(filter(None, in_parallel("Reading faces", read, read_recordings(self.faces_manifest, True))))
        if len({face.recording.speaker for face in faces}) <= FOLDS:
            raise AvkwsError(f"{self.faces_manifest}: training needs the faces of at least {FOLDS + 1} speakers")
        return faces

    @cached_property
    def silent_faces(self) -> list[Face]:
        """A first network, which learns from the faces with sound, times their phones."""
        rows = [row for manifest in self.silent_manifests for row in timed_recordings(manifest)]
        lips = self._network("first", self.faces, FIRST_STEPS) if rows else None

        def read(row: tuple[Recording, PhoneEdges]) -> Face | None:
            try:
                pictures = self._pictures(row[0])
            except AvkwsError as error:  # Lombard GRID has a few that are damaged
                say(f"leaving out {error}")
                return None
            return silent_face(*row, pictures, lips) if lips and len(pictures) else None

        return list(filter(None, in_parallel("Reading silent faces", read, rows)))

    @cached_property
    def words(self) -> list[str]:
        return sorted({word for face in self.faces for word in face.recording.words if len(word) >= MIN_LETTERS})

    def new_speakers(self, fold: int) -> set[str]:
        others = [speaker for speaker, _ in Counter(face.recording.speaker for face in self.faces).most_common()[1:]]
        return set(others[fold::FOLDS])

    def new_words(self, fold: int) -> list[str]:
        return self.words[fold::FOLDS]

    def fold_model(self, fold: int) -> PhoneModel:
        speakers, words = self.new_speakers(fold), self.new_words(fold)
        faces = [face for face in self.faces if face.recording.speaker not in speakers] + self.silent_faces
        taught = [without_words(face, words) for face in faces]
        return self._with(self._network(f"fold-{fold}", taught, int(FOLD_SHARE * self.steps)))

    def trials(self, fold: int) -> list[Trial]:
        model = self.fold_model(fold).listening_for(chosen_vocabulary(self.words, ""))
        talk = end_to_end(
            [recording.media for recording in read_recordings(self.talk_manifest, False)[::7][:BABBLE_CLIPS]]
        )
        speakers = self.new_speakers(fold)
        faces = [face for face in self.faces if face.recording.speaker in speakers]

        def of_pair(first: int) -> list[Trial]:
            pair, rng = faces[first : first + 2], np.random.default_rng((fold, first))
            tracks = [tracked(MediaFile(face.recording.media), self.landmarks) for face in pair]
            views = list(zip(pair, tracks, tracks[::-1], strict=True)) * DRAWS
            return [trial for view in views for trial in trials_of(model, *view, talk, rng)]

        found = in_parallel("Spotting on new faces", of_pair, range(0, len(faces) - 1, 2))
        return [trial for trials in found for trial in trials]

    def _pictures(self, recording: Recording) -> Frames:
        def compute() -> Arrays:
            return vars(pictures_in(MediaFile(recording.media), self.landmarks))

        return Frames(**self._cache.get("faces", ("mouths", recording.media, self.landmarks), compute))

    @cached_property
    def _cache(self) -> FeatureCache:
        return FeatureCache(self.work / "mouths")

    def _network(self, name: str, faces: Sequence[Face], steps: int) -> LipNetwork:
        if not (path := self.work / f"{name}.safetensors").exists():
            write_whole(path, save(fit_network(faces, steps, DEVICE).state_dict()))
        (network := Network()).load_state_dict(load_file(path))
        return finished(network.eval(), faces, self.landmarks)

    def _with(self, lips: LipNetwork) -> PhoneModel:
        return replace(self.sound, lips=lips, calibrations=self.sound.calibrations | CALIBRATIONS)
