import os
import signal
import subprocess

import pytest

from avkws_ros import topics
from support.data import DEMO, DEMO_WORDS
from support.graph import processes_of, started

pytest.importorskip("launch_ros", reason="needs launch_ros, which comes with an installed ROS 2")

LAUNCH = ["ros2", "launch", "avkws_ros", "robot.launch.py", f"input:={DEMO}"]


@pytest.mark.parametrize("one_process", ["false", "true"])
def test_the_launched_graph_publishes_keywords_and_ends_with_its_input(listener, one_process):
    listener.play([*LAUNCH, f"one_process:={one_process}"])
    assert [message.keyword for message in listener.keywords] == DEMO_WORDS


def test_launch_arguments_win_over_the_parameter_file(listener, tmp_path):
    (file := tmp_path / "params.yaml").write_text("/**:\n  ros__parameters:\n    keywords: left\n")
    listener.play([*LAUNCH, f"params_file:={file}", "keywords:=Come here, STOP"])
    assert [message.keyword for message in listener.keywords] == ["Come here", "STOP"]


def test_the_parameter_file_is_used(listener, tmp_path):
    (file := tmp_path / "params.yaml").write_text("/**:\n  ros__parameters:\n    keywords: [stop, left]\n")
    listener.play([*LAUNCH, f"params_file:={file}"])
    assert [message.keyword for message in listener.keywords] == ["left", "stop"]


def test_the_drive_example_is_launched(listener):
    velocities = listener.collect(topics.VELOCITY)
    output = listener.play([*LAUNCH[:3], "drive.launch.py", f"input:={DEMO}"])
    assert "ignoring 'left': no face was seen" in output
    assert {twist.linear.x for twist in velocities} == {0}


def test_the_launch_brings_back_a_node_that_is_killed(listener):
    ready = listener.collect(topics.READY, lambda message: message.data)
    with started([*LAUNCH[:4], "microphone:=none", "camera:=none"]) as graph:
        listener.spin_until(lambda: "visual_spotter" in ready)
        os.kill(processes_of(graph)["visual_spotter"], signal.SIGKILL)
        listener.spin_until(lambda: ready.count("visual_spotter") == 2)


def test_a_mistake_ends_the_launch_and_is_not_tried_again():
    result = subprocess.run([*LAUNCH, "model:=nothing"], capture_output=True, text=True, timeout=60)
    assert 0 < result.stdout.count("no model at 'nothing'") <= 3
