import signal

import numpy as np
import pytest

from avkws.messages import nanoseconds, video_frame_from
from avkws.units import SECOND
from avkws_ros import topics
from support.data import DEMO, DEMO_WORDS, PAPER
from support.files import write_media
from support.graph import RUN, is_running, node_command, processes_of, started


def test_the_real_microphone_node_hears_a_virtual_source(listener, virtual_microphone, demo_samples):
    audio = listener.collect(topics.AUDIO)
    with started([*RUN, "--microphone", "pulse", "--camera", "/no/camera"], virtual_microphone.environment) as graph:
        listener.spin_until(lambda: (audio and "ready for" in graph.output()) or graph.poll() is not None)
        before_ns = listener.node.get_clock().now().nanoseconds
        virtual_microphone.play(demo_samples)
        listener.spin_for(2)
        graph.send_signal(signal.SIGINT)
        assert graph.wait(10) == 0
        assert "cannot open the camera '/no/camera'; spotting by sound alone" in graph.output()
    assert [message.keyword for message in listener.keywords] == DEMO_WORDS
    assert 0 < nanoseconds(listener.keywords[0].start) - before_ns < 3 * SECOND
    assert {message.sample_rate for message in audio} == {16000}
    assert set(np.diff([message.sample_index for message in audio])) == {640}


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 0), (signal.SIGKILL, -signal.SIGKILL)])
def test_stopping_the_runner_leaves_no_node_behind(listener, stop, status):
    with started([*RUN, "--input", DEMO, "--separate"]) as graph:
        listener.spin_until(lambda: "ready for" in graph.output() or graph.poll() is not None)
        nodes = processes_of(graph).values()
        graph.send_signal(stop)
        assert graph.wait(30) == status
        assert len(nodes) > 5
        listener.spin_until(lambda: not any(map(is_running, nodes)), 20)


@pytest.mark.parametrize("options", [[], ["--separate"]])
def test_with_no_microphone_the_graph_stops_and_says_what_to_do(virtual_microphone, options):
    with started([*RUN, "--microphone", "no such device", *options], virtual_microphone.environment) as graph:
        assert graph.wait(60) == 1
        (error,) = [line for line in graph.output().splitlines() if "error" in line.lower()]
    assert "no such device" in error
    assert "pulse" in error
    assert "--input" in error


def test_the_camera_node_captures_a_video_source_in_order_and_at_its_pace(listener, tmp_path):
    shades = np.arange(30, 230)
    video = write_media(tmp_path / "shades.mp4", pictures=[np.full((48, 64), shade, np.uint8) for shade in shades])
    frames = listener.collect(topics.IMAGE, video_frame_from)
    with started(node_command("camera", f"device:={video}")) as camera:
        listener.spin_until(lambda: "no more pictures" in camera.output() or camera.poll() is not None)
        listener.spin_for(0.3)
        camera.terminate()
        assert camera.wait(10) == 0
    assert len(frames) > 40
    assert frames[0].pixels.shape == (48, 64)
    assert [frame.pixels.mean() for frame in frames] == pytest.approx(shades[-len(frames) :], abs=2)
    assert np.median(np.diff([frame.stamp_ns for frame in frames])) == pytest.approx(SECOND / 25, rel=0.2)


def test_a_camera_that_shows_no_face_is_reported(virtual_microphone, listener, tmp_path):
    video = write_media(tmp_path / "wall.mp4", pictures=[np.full((120, 160), 90, np.uint8)] * 1000)
    with started([*RUN, *PAPER, "--microphone", "pulse", "--camera", video], virtual_microphone.environment) as graph:
        listener.spin_until(lambda: "no face" in graph.output() or graph.poll() is not None)
        assert "no face; spotting by sound alone" in graph.output()
