import os
from dataclasses import replace

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from avkws.evaluation import noise
from avkws.evaluation.conditions import Condition
from avkws.evaluation.metrics import Tally
from avkws.evaluation.references import Reference, Word
from avkws.evaluation.runner import Runner
from avkws.events import AudioChunk, Modality, VideoFrame
from avkws.frames import join
from avkws.fusion.strictness import Strictness
from avkws.pipeline import Pipeline
from avkws.sources.media import MediaFile
from avkws.sources.recording import captures
from avkws.units import FRAME_NS, MILLISECOND, SECOND
from avkws.vision.lip_network import PROBABILITIES
from avkws.vision.reader import LipReader
from avkws.vision.trackers import TRACKERS
from support.commands import avkws
from support.data import DEMO_WORDS, TEST_WORDS, rows_of
from support.signals import hiss


@pytest.fixture(scope="module")
def pictures(unseen_rows):
    return list(MediaFile(unseen_rows[0]["media"]).pictures())


def read(model, pictures):
    tracker, reader = model.lips.front_end.new_tracker(), LipReader(model.lips.front_end)
    readings = [reading for picture in pictures for reading in reader.push(picture, tracker.faces(picture))]
    return join(*(reading.faces[1].features for reading in readings), reader.flush().lost[1])


def test_the_lips_describe_every_frame_once_and_look_only_three_pictures_ahead(default_model, pictures):
    whole, early = read(default_model, pictures), read(default_model, pictures[:40])
    assert_array_equal(whole.stamps_ns, (np.arange(4 * len(pictures)) - 2) * FRAME_NS)
    assert_array_equal(early.values[: 4 * 37], whole.values[: 4 * 37])


@pytest.mark.parametrize("change", ["half the rate", "larger and darker", "tilted"])
def test_another_camera_gives_much_the_same_phones(default_model, pictures, change):
    tilt = cv2.getRotationMatrix2D((180, 144), 15, 1)
    changed = {
        "half the rate": lambda: pictures[::2],
        "larger and darker": lambda: [replace(p, pixels=cv2.resize(p.pixels // 2, None, fx=2, fy=2)) for p in pictures],
        "tilted": lambda: [replace(p, pixels=cv2.warpAffine(p.pixels, tilt, (360, 288))) for p in pictures],
    }[change]()
    plain, other = (read(default_model, some).values[:290, PROBABILITIES][:, 3:] for some in (pictures, changed))
    assert np.corrcoef(plain.ravel(), other.ravel())[0, 1] > 0.7


def test_both_landmark_back_ends_find_the_same_points_and_none_on_a_wall(pictures):
    mesh, dlib = (TRACKERS[name]() for name in ("mediapipe", "dlib"))
    assert np.abs(mesh.push(pictures[0]) - dlib.push(pictures[0]))[27:].mean() < 3
    assert mesh.push(VideoFrame(40 * MILLISECOND, np.full((288, 360), 90, np.uint8))) is None
    assert mesh.push(replace(pictures[0], stamp_ns=SECOND)) is not None


def test_lips_find_words_that_noise_hides(digit_model, unseen_rows):
    conditions = [Condition(Modality.AUDIO, "white", -5, None), Condition(Modality.BOTH, "white", -5, 100)]
    runner = Runner(digit_model, TEST_WORDS, conditions, {"white": noise.white})
    references = [Reference(row["media"], tuple(Word(*word) for word in row["words"])) for row in unseen_rows[::2]]
    curves = (Tally(found, TEST_WORDS).miss_curve() for found in zip(*map(runner.outcomes, references), strict=True))
    by_ear, with_lips = (min(missed for rate, missed in curve if rate <= 500) for curve in curves)
    assert with_lips < by_ear - 10


def test_someone_elses_talking_face_changes_no_command(default_model, demo_samples):
    face = list(MediaFile(rows_of("talking")[0]["media"]).pictures())
    chunks = [
        AudioChunk(n * SECOND // 16000, 16000, n, demo_samples[n : n + 640]) for n in range(0, len(demo_samples), 640)
    ]
    found = [d for d in Pipeline(default_model).run(sorted(chunks + face, key=lambda c: c.end_ns)) if d.accepted]
    assert [decision.keyword for decision in found] == DEMO_WORDS
    assert found[0].visual is not None


def test_a_silently_moving_mouth_gives_no_keyword(digit_model, unseen_rows, rng):
    clip = captures(MediaFile(unseen_rows[rng.integers(len(unseen_rows))]["media"]), Modality.BOTH.senses)
    muted = (replace(c, samples=hiss(0.04, 0.001, rng)) if isinstance(c, AudioChunk) else c for c in clip)
    decisions = list(Pipeline(digit_model, strictness=Strictness(-6)).run(muted))
    assert decisions
    assert not any(decision.accepted for decision in decisions)


def test_lips_alone_take_no_command_from_the_start_of_a_sentence(default_model):
    for row in [row for row in rows_of("grid") if row["text"].startswith(("lay", "place"))][:6]:
        found = Pipeline(default_model, modality=Modality.VISUAL).run(MediaFile(row["media"]).pictures())
        assert [decision.keyword for decision in found if decision.accepted] == []


def test_without_the_face_models_it_says_how_to_get_them_and_still_listens(unseen_rows, tmp_path):
    result = avkws("spot", unseen_rows[0]["media"], env=os.environ | {"AVKWS_MEDIAPIPE": str(tmp_path)})
    assert result.returncode == 0
    assert f"mediapipe==0.10.18 --target {tmp_path}'; spotting by sound alone" in result.stderr
