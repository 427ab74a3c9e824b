import json
import shutil
from dataclasses import replace

import pytest
from numpy.testing import assert_array_equal

from avkws.errors import AvkwsError
from avkws.model_store import BUNDLED, load_model, read_model, save_model


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED / "paper", tmp_path / "model")


def test_a_saved_model_loads_the_same_and_replaces_the_old_one(model, folder):
    scorer = replace(model.audio.scorer, means=model.audio.scorer.means + 1)
    save_model(replace(model, audio=replace(model.audio, scorer=scorer)), folder)
    loaded = load_model(str(folder))
    assert_array_equal(loaded.audio.scorer.means, scorer.means)
    assert_array_equal(loaded.lips.front_end.whitening.texture, model.lips.front_end.whitening.texture)
    assert loaded.fusion.calibrations == model.fusion.calibrations
    assert len(list(folder.iterdir())) == 2


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda stored: stored.update(format=2), "has format 2"),
        (lambda stored: stored.pop("audio"), "'audio' is missing"),
        (lambda stored: stored["fusion"]["words"].pop(), "do not fit together"),
        (
            lambda stored: stored["audio"]["hmms"].update(stay_probabilities=stored["audio"]["hmms"]["bounds"]),
            "do not fit",
        ),
        (lambda stored: stored["audio"].update(scale="large"), "damaged"),
    ],
)
def test_a_damaged_description_is_named(folder, damage, cause):
    stored = json.loads((folder / "model.json").read_text())
    damage(stored)
    (folder / "model.json").write_text(json.dumps(stored))
    with pytest.raises(AvkwsError, match=cause):
        load_model(str(folder))


def test_a_three_stream_model_that_lacks_a_classifier_is_named(small_model, tmp_path):
    folder = shutil.copytree(small_model("three-stream"), tmp_path / "model")
    stored = json.loads((folder / "model.json").read_text())
    stored["fusion"]["three_streams"]["classifiers"].pop()
    (folder / "model.json").write_text(json.dumps(stored))
    with pytest.raises(AvkwsError, match="three classifiers do not fit together"):
        load_model(str(folder))


@pytest.mark.parametrize(("pattern", "cause"), [("*.json", "is not JSON"), ("*.npz", "does not match its checksum")])
def test_a_file_cut_short_is_named(folder, pattern, cause):
    (file,) = folder.glob(pattern)
    file.write_bytes(file.read_bytes()[:500])
    with pytest.raises(AvkwsError, match=f"{file.name} {cause}"):
        load_model(str(folder))


def test_a_phone_model_is_saved_with_its_network_as_a_file_that_is_checked(folder):
    bundled = read_model("default")
    save_model(bundled, folder)
    assert sorted(path.suffix for path in folder.iterdir()) == [".json", ".npz", ".onnx", ".onnx"]
    saved = read_model(str(folder))
    assert (saved.encoder.onnx, saved.calibrations) == (bundled.encoder.onnx, bundled.calibrations)
    assert saved.lips.onnx == bundled.lips.onnx
    assert_array_equal(saved.verifier.hidden_weights, bundled.verifier.hidden_weights)
    network = next(folder.glob("*.onnx"))
    network.write_bytes(network.read_bytes()[:-1])
    with pytest.raises(AvkwsError, match=f"{network.name} does not match its checksum"):
        load_model(str(folder))


def test_a_model_of_fixed_words_refuses_a_vocabulary():
    with pytest.raises(AvkwsError, match="takes no vocabulary"):
        load_model("paper", vocabulary="words.yaml")
