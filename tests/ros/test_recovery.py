import os
import signal

import numpy as np

from avkws_ros import topics
from support.commands import spot
from support.data import DEMO, DEMO_WORDS
from support.drivers import Drivers
from support.files import write_media
from support.graph import RUN, node_command, processes_of, started
from support.streams import blocks, merged


def test_killed_nodes_come_back_and_sound_works_while_the_lips_are_gone(listener, demo_samples, speakers):
    help_only = merged(blocks(demo_samples[:24000]), speakers[0][1][:37])
    with Drivers(listener, "--separate") as drivers:
        drivers.play(help_only)
        os.kill(processes_of(drivers.graph)["visual_spotter"], signal.SIGKILL)
        drivers.play(help_only)
        assert len(listener.keywords) == 2
        for name in ("fusion", "audio_spotter"):
            os.kill(processes_of(drivers.graph)[name], signal.SIGKILL)
        drivers.wait_until_ready(2)
        listener.spin_for(1)
        drivers.play(help_only)
    assert [message.keyword for message in listener.keywords] == DEMO_WORDS[:1] * 3


def test_after_a_stall_pictures_are_shed_and_a_late_motion_is_dropped_but_a_stop_delivered(
    listener, demo_samples, speakers
):
    rejected, diagnostics = listener.collect(topics.REJECTED), listener.collect(topics.DIAGNOSTICS)
    stream = merged(blocks(demo_samples), speakers[0][1][:180])
    with Drivers(listener) as drivers:
        listener.node.create_timer(0.5, lambda: drivers.graph.send_signal(signal.SIGSTOP))
        drivers.play(stream, linger_s=2.5)
        listener.node.destroy_timer(next(listener.node.timers))
        drivers.graph.send_signal(signal.SIGCONT)
        listener.spin_until(lambda: "stop" in [message.keyword for message in listener.keywords])
        listener.spin_for(1.5)
    figures = {pair.key: pair.value for array in diagnostics for status in array.status for pair in status.values}
    assert [message.keyword for message in listener.keywords] == ["help", "stop"]
    assert [message.candidate.keyword for message in rejected if message.reason == "late"] == ["left"]
    assert figures["rejected as late"] == "1"
    assert int(figures["skipped pictures"]) > 0


def test_a_microphone_that_is_unplugged_is_heard_again_and_the_gap_reported(listener, virtual_microphone, demo_samples):
    audio = listener.collect(topics.AUDIO)
    with started([*RUN, "--microphone", "pulse", "--camera", "none"], virtual_microphone.environment) as graph:
        listener.spin_until(lambda: len(audio) > 20 and "ready for" in graph.output())
        virtual_microphone.unplug()
        listener.spin_until(lambda: "lost the microphone" in graph.output())
        virtual_microphone.plug_in()
        listener.spin_until(lambda: "s of sound were lost; hearing again" in graph.output())
        virtual_microphone.play(demo_samples[:32000])
        listener.spin_until(lambda: listener.keywords)
    assert listener.keywords[0].keyword == DEMO_WORDS[0]


def test_a_camera_that_appears_later_is_opened(listener, tmp_path):
    frames, file = listener.collect(topics.IMAGE), tmp_path / "later.mp4"
    with started(node_command("camera", f"device:={file}")) as camera:
        listener.spin_until(lambda: "cannot open the camera" in camera.output())
        write_media(tmp_path / "ready.mp4", pictures=[np.zeros((48, 64), np.uint8)] * 250).rename(file)
        listener.spin_until(lambda: frames)
        assert "is there after" in camera.output()


def test_a_recording_that_is_interrupted_can_be_replayed(listener, tmp_path):
    with started([*RUN, "--input", DEMO, "--record", bag := tmp_path / "bag"]) as graph:
        listener.spin_until(lambda: listener.keywords)
        graph.send_signal(signal.SIGINT)
        assert graph.wait(20) == 0
    assert spot(bag)[0]["keyword"] == DEMO_WORDS[0]


def test_a_recording_that_fills_the_disk_ends_with_the_reason(tmp_path):
    film = write_media(tmp_path / "wall.mkv", np.zeros(16000), [np.zeros((480, 640), np.uint8)] * 25)
    command = ["prlimit", "--fsize=3000000", *RUN, "--input", film, "--record", tmp_path / "bag"]
    with started(command) as graph:
        assert graph.wait(60) == 1
        assert "cannot write" in graph.output()
        assert "Traceback" not in graph.output()
