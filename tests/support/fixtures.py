import shutil
from functools import cache

import numpy as np
import pytest

from avkws.model_store import load_model
from avkws.sources.media import MediaFile
from support.commands import avkws
from support.data import DEMO, DIGITS, SMALL_MODEL_WORDS, TEST_WORDS, grid_rows
from support.files import write_manifest
from support.microphone import VirtualMicrophone
from support.streams import monologue


@pytest.fixture(params=range(4))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture(scope="session")
def model():
    return load_model("paper")


@pytest.fixture(scope="session")
def default_model():
    return load_model()


@pytest.fixture(scope="session")
def digit_samples():
    return MediaFile(DIGITS).wave().samples


@pytest.fixture(scope="session")
def demo_samples():
    return MediaFile(DEMO).wave().samples


@pytest.fixture(scope="session")
def unseen_rows():
    return [row for row in grid_rows("dev") if row["speaker"] != "s1"]


@pytest.fixture(scope="session")
def small_model(tmp_path_factory):
    """Gives the folder of a model with that kind of fusion, trained on a few sentences by one speaker."""
    folder = tmp_path_factory.mktemp("trained")
    rows = [row for row in grid_rows("train") if row["speaker"] == "s1"][::33][:24]
    arguments = [write_manifest(folder / "train.jsonl", rows), "--keywords", ",".join(SMALL_MODEL_WORDS)]

    @cache
    def trained(fusion):
        options = ["--fusion", fusion, "--copies", "3", "--output", folder / fusion, "--cache", folder]
        result = avkws("train", *arguments, *options, timeout=1800)
        assert result.returncode == 0, result.stderr
        assert "too few speakers" in result.stderr
        return folder / fusion

    return trained


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker trains the small models, and begins at once."""
    items.sort(key=lambda test: "small_model" not in test.fixturenames)
    for test in items:
        if "small_model" in test.fixturenames:
            test.add_marker(pytest.mark.xdist_group("small_model"))


@pytest.fixture
def virtual_microphone():
    if not shutil.which("pulseaudio"):
        pytest.skip("needs PulseAudio")
    with VirtualMicrophone() as microphone:
        yield microphone


@pytest.fixture(scope="session")
def digit_model():
    return load_model(keywords=TEST_WORDS)


@pytest.fixture(scope="session")
def speakers(unseen_rows):
    """Two people's sentences, each as `monologue` gives them."""
    return [monologue([row for row in unseen_rows if row["speaker"] == name][:4]) for name in ("s2", "s30")]
