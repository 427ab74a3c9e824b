import numpy as np
import pytest

from avkws.manifest import Recording, words_in
from avkws.model_store import read_phone_model
from avkws.sources.media import MediaFile
from avkws.training.visual.faces import heard_face, pictures_in
from avkws.training.visual.silent_faces import silent_face
from avkws.words.phones import UNIT_STATES, UNITS


@pytest.fixture(scope="module")
def filmed(unseen_rows):
    row, model = unseen_rows[1], read_phone_model("default")
    recording = Recording(row["media"], row["speaker"], words_in(row["text"]), on_task=True)
    return model, recording, pictures_in(MediaFile(row["media"]), "mediapipe")


def test_phones_that_are_timed_too_early_are_moved_to_where_the_sound_has_them(filmed):
    model, recording, pictures = filmed
    heard, early_frames = heard_face(recording, pictures, model.encoder), 25
    changes = 1 + np.flatnonzero(np.diff(heard.states // UNIT_STATES))
    edges = [np.r_[first, changes[(changes > first) & (changes < end)], end] for first, end in heard.edges]
    seen = silent_face(recording, [(word - early_frames) / 100 for word in edges], pictures, model.lips)
    assert np.abs(seen.edges - heard.edges).max() <= 4


@pytest.mark.parametrize(("edges", "phones"), [([0, 0.12, 0.36], ["F", "AO", "R"]), ([0, 0.36], None)])
def test_a_word_may_lack_one_of_its_phones_but_not_two(filmed, edges, phones):
    model, recording, pictures = filmed
    face = silent_face(Recording(recording.media, "a", ("four",), on_task=False), [edges], pictures, model.lips)
    assert (face and [UNITS[unit] for unit in face.states[face.states > 0][::12] // UNIT_STATES]) == phones
