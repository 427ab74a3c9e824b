import numpy as np
import pytest

from avkws.audio.channels import ChannelPicker
from avkws.sources.camera import camera_names, camera_path
from avkws.sources.portaudio import same_device
from support.data import DEMO_WORDS
from support.signals import hiss
from support.speech import heard


def test_a_camera_is_found_again_by_name_and_another_is_not_taken_for_it(tmp_path):
    for node, (name, index) in enumerate([("Depth", 0), ("Depth", 1), ("HD Webcam", 0), ("HD Webcam", 1)]):
        (folder := tmp_path / f"video{node}").mkdir()
        (folder / "name").write_text(f"{name}\n")
        (folder / "index").write_text(f"{index}\n")
    names = camera_names(tmp_path)
    assert camera_path("0", None, names) == "/dev/video0"
    assert camera_path("webcam", None, names) == camera_path("0", "HD Webcam", names) == "/dev/video2"
    assert camera_path("0", "Unplugged", names) is None


def test_a_microphone_is_found_again_under_another_card_number():
    devices = [{"name": "HDA Intel: Analog (hw:1,0)"}, {"name": "ReSpeaker: USB Audio (hw:2,0)"}]
    assert same_device("ReSpeaker: USB Audio (hw:1,0)", devices) is devices[1]
    assert same_device("ReSpeaker: USB Audio (hw:1,0)", devices[:1]) is None


@pytest.mark.parametrize("others", ["silent", "hiss", "loud hum", "out of phase"])
def test_speech_on_any_one_of_eight_channels_is_heard(default_model, demo_samples, rng, others):
    speech = np.pad(demo_samples, (8000, 0))
    channels = np.column_stack([hiss(len(speech) / 16000 + 1, 0.001, rng)[: len(speech)] for _ in range(8)])
    channels *= {"silent": 0, "hiss": 10}.get(others, 1)
    channels += {"loud hum": 0.5 * np.sin(np.arange(len(speech)) / 50), "out of phase": -speech / 7}.get(
        others, 0 * speech
    )[:, None]
    channels[:, rng.integers(8)] = speech
    picker = ChannelPicker()
    mono = np.concatenate([picker.push(channels[n : n + 640], 16000) for n in range(0, len(channels), 640)])
    assert heard(default_model, mono) == DEMO_WORDS
