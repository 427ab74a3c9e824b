import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from avkws.model_store import load_model
from avkws.sources.media import MediaFile
from support.commands import avkws
from support.data import DATA, DEMO, DIGITS, SMALL_MODEL_WORDS, TEST_WORDS, grid_rows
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


@pytest.fixture(scope="session", autouse=True)
def trainings(request, tmp_path_factory):
    """The small models train on the cores that the other tests leave idle, and the tests that need them come last."""
    if not (DATA / "grid").exists() or not any(map(needs_training, request.session.items)):
        yield None
        return
    folder = tmp_path_factory.mktemp("trained")
    rows = [row for row in grid_rows("train") if row["speaker"] == "s1"][::33][:24]
    arguments = [write_manifest(folder / "train.jsonl", rows), "--keywords", ",".join(SMALL_MODEL_WORDS)]

    def train(fusion):
        options = ["--fusion", fusion, "--output", folder / fusion, "--cache", folder]
        return avkws("train", *arguments, *options, wrapper=["nice", "-n", "19"], timeout=1800), folder / fusion

    with ThreadPoolExecutor(1) as pool:
        yield {fusion: pool.submit(train, fusion) for fusion in ("adaptive", "three-stream")}
        pool.shutdown(cancel_futures=True)


def needs_training(test):
    return "small_model" in test.fixturenames


@pytest.fixture(scope="session")
def small_model(trainings):
    """Gives the folder of a model with that kind of fusion, trained on a few sentences by one speaker."""
    grid_rows("train")  # skips without them

    def trained(fusion):
        result, folder = trainings[fusion].result()
        assert result.returncode == 0, result.stderr
        assert "too few speakers" in result.stderr
        return folder

    return trained


def pytest_collection_modifyitems(items):
    items.sort(key=needs_training)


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
