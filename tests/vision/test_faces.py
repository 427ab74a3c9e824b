from dataclasses import replace
from itertools import product

import cv2
import numpy as np
import pytest

from avkws.evaluation import noise
from avkws.events import Hint, Modality
from avkws.model_store import load_model
from avkws.pipeline import Pipeline
from avkws.units import MILLISECOND, SECOND
from avkws.vision.spotter import VisualSpotter
from support.data import count_hits, rows_of
from support.streams import accepted, blocks, merged, shifted, side_by_side


@pytest.fixture(scope="module")
def eager_model(tmp_path_factory):
    (file := tmp_path_factory.mktemp("words") / "words.yaml").write_text(
        "keywords:\n" + "".join(f"  {word}: {{anywhere: true}}\n" for word in ("again", "now", "please", "soon"))
    )
    return load_model(vocabulary=str(file))


@pytest.mark.parametrize(("talker", "side"), [(0, 1), (1, -1)])
def test_of_two_faces_the_one_that_moves_with_the_sound_is_named(eager_model, speakers, talker, side):
    (samples, pictures, _), other = speakers[talker], speakers[1 - talker][1]
    out_of_step = [replace(p, pixels=other[(n + 35) % len(other)].pixels) for n, p in enumerate(pictures)]
    found = accepted(eager_model, merged(blocks(samples), side_by_side(*[pictures, out_of_step][::side])))
    named = [decision.speaker for decision in found if decision.speaker]
    assert len(named) >= 2
    assert len({speaker.face_id for speaker in named}) == 1
    assert all(0.15 < side * speaker.bearing_rad < 0.45 for speaker in named)


def test_a_still_face_is_not_taken_for_the_speaker(eager_model, speakers):
    samples, pictures, _ = speakers[0]
    found = accepted(eager_model, merged(blocks(samples), [replace(p, pixels=pictures[0].pixels) for p in pictures]))
    assert found
    assert [decision.speaker for decision in found] == [None] * len(found)


@pytest.mark.parametrize("offset_ms", [-400, 0, 100, 900])
def test_the_cameras_offset_is_found_and_words_keep_the_sounds_times(eager_model, speakers, offset_ms):
    (samples, pictures, _), pipeline = speakers[0], Pipeline(eager_model)
    sound = blocks(samples, 10 * SECOND)
    found = list(pipeline.run(merged(sound, shifted(pictures, 10 * SECOND + offset_ms * MILLISECOND))))
    assert pipeline.offset_ns / MILLISECOND == pytest.approx(offset_ms, abs=50)
    by_ear = {(d.keyword, d.end_ns) for d in accepted(eager_model, sound, Modality.AUDIO)}
    assert by_ear <= {(d.keyword, d.end_ns) for d in found if d.accepted}


def test_someone_elses_lips_give_no_offset(eager_model, speakers):
    talk = 0.05 * noise.end_to_end([row["media"] for row in rows_of("librispeech")[:2]])[: 12 * 16000]
    list((pipeline := Pipeline(eager_model)).run(merged(blocks(talk), speakers[0][1])))
    assert pipeline.offset_ns is None


def test_at_the_default_thresholds_the_lips_rescue_words_that_noise_hides(eager_model, speakers):
    hits = np.zeros(2)
    for (samples, pictures, truth), snr_db in product(speakers, (5, 0, -5)):
        sound = blocks(noise.add_noise(samples / 3, noise.white(len(samples), np.random.default_rng(0)), snr_db))
        runs = (accepted(eager_model, stream) for stream in (sound, merged(sound, pictures)))
        hits += [count_hits([(d.keyword, d.start_ns / SECOND, d.end_ns / SECOND) for d in run], truth) for run in runs]
    assert hits[1] > hits[0]


@pytest.mark.parametrize("hint", [Hint.OK, Hint.NO_FACE, Hint.TOO_DARK, Hint.TOO_SMALL, Hint.TOO_SLOW])
def test_the_hint_says_what_keeps_the_lips_from_being_read(default_model, speakers, hint):
    change = {
        Hint.NO_FACE: lambda pixels: np.full_like(pixels, 90),
        Hint.TOO_DARK: lambda pixels: pixels // 12,
        Hint.TOO_SMALL: lambda pixels: cv2.resize(pixels, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA),
    }.get(hint, lambda pixels: pixels)
    spotter = VisualSpotter(default_model)
    for picture in speakers[0][1][: 50 : 5 if hint is Hint.TOO_SLOW else 1]:
        spotter.push(replace(picture, pixels=change(picture.pixels)))
    assert spotter.view.hint is hint
