"""From a recording to a velocity, and what a robot does to the graph while it runs."""

import signal
import time

import numpy as np
import pytest
from avkws_msgs.msg import Keyword
from geometry_msgs.msg import TwistStamped
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rclpy.parameter import Parameter
from rclpy.parameter_client import AsyncParameterClient
from std_msgs.msg import Bool, Header

from avkws_ros import topics
from support.data import DEMO_WORDS
from support.drivers import Drivers
from support.files import write_media
from support.graph import RUN, node_command, started
from support.speech import needs_flite, said
from support.streams import blocks, monologue


def changes(velocities):
    return [velocity for n, velocity in enumerate(velocities) if not n or velocity != velocities[n - 1]]


def collect_velocities(listener):
    return listener.collect(topics.VELOCITY, lambda twist: (twist.linear.x, twist.angular.z))


@needs_flite
def test_it_drives_only_when_addressed_and_stops_when_told(listener, tmp_path):
    texts = ["turn around", "robot", "don't go forward", "go backward", "stop"]
    samples = np.concatenate([said(text)[4000:] for text in texts])
    velocities = collect_velocities(listener)
    output = listener.play([*RUN, "--drive", "--input", write_media(tmp_path / "orders.wav", samples)])
    assert [message.keyword for message in listener.keywords] == ["turn around", "robot", "backward", "stop"]
    assert changes(velocities) == [(-0.1, 0), (0, 0)]
    assert "ignoring 'turn around': no face was seen" in output


def test_it_drives_for_a_visible_speaker_and_says_where_they_are(listener, unseen_rows, tmp_path):
    samples, pictures, _ = monologue([next(row for row in unseen_rows if row["text"].endswith("please"))])
    film = write_media(tmp_path / "order.mkv", samples, [np.pad(p.pixels, ((0, 0), (0, 300))) for p in pictures])
    (words := tmp_path / "words.yaml").write_text("keywords: {forward: {phrases: [please], anywhere: true}}")
    velocities = collect_velocities(listener)
    listener.play(
        [*RUN, "--drive", "--input", film, "--vocabulary", words, "--ros-args", "-p", "visible_speaker:=true"]
    )
    (keyword,) = listener.keywords
    assert (keyword.kind, keyword.face_id) == ("motion", 1)
    assert 0.1 < keyword.bearing < 0.4
    assert changes(velocities) == [(0.2, 0), (0, 0)]


@pytest.mark.parametrize("end", ["heartbeat", "exit"])
def test_a_moving_base_is_halted_when_the_heartbeat_or_the_node_ends(listener, end):
    node, speeds = listener.node, []
    node.create_subscription(TwistStamped, "/cmd_vel", lambda message: speeds.append(message.twist.linear.x), 50)
    heartbeat, keywords = (listener.advertise(topic) for topic in (topics.HEARTBEAT, topics.KEYWORDS))
    with started(node_command("drive", "stamped:=true", "motion_s:=10")) as drive:

        def is_driving():
            heartbeat.publish(Header())
            keywords.publish(Keyword(keyword="forward", end=node.get_clock().now().to_msg(), face_id=1))
            time.sleep(0.02)
            return speeds and speeds[-1] > 0

        listener.spin_until(is_driving)
        if end == "exit":
            drive.send_signal(signal.SIGTERM)
        listener.spin_until(lambda: speeds[-1] == 0, timeout_s=5)


def test_mute_holds_all_but_a_stop_and_the_heartbeat_needs_live_sound(listener, demo_samples):
    beats, rejected = listener.collect(topics.HEARTBEAT), listener.collect(topics.REJECTED)
    mute = listener.advertise(topics.MUTE)
    with Drivers(listener) as drivers:
        listener.spin_until(mute.get_subscription_count)
        renewal = listener.node.create_timer(0.1, lambda: mute.publish(Bool(data=True)))
        listener.spin_for(0.3)
        drivers.play(blocks(demo_samples))
        renewal.cancel()
        drivers.play(blocks(np.zeros(32000)))
        assert len(beats) > 50
        beats.clear()
        drivers.play(blocks(np.zeros(16000)))
        assert beats == []
        drivers.play(blocks(demo_samples[:24000]))
    assert [message.keyword for message in listener.keywords] == ["stop", "help"]
    assert {m.candidate.keyword for m in rejected if m.reason == "muted"} == {"help", "left"}


def test_words_and_sensitivities_change_on_the_running_graph(listener, demo_samples):
    client = AsyncParameterClient(listener.node, "fusion")

    def change(**values):
        listener.spin_until(client.services_are_ready)
        answer = client.set_parameters_atomically([Parameter(name, value=value) for name, value in values.items()])
        listener.spin_until(answer.done)
        return answer.result().result

    with Drivers(listener, "--separate", "--keywords", "left") as drivers:
        assert "write numbers as words" in change(keywords="room 101").reason
        assert "which is no keyword" in change(sensitivities="halt=1").reason
        assert change(
            keywords="Help,come here,stop", sensitivities="help=0,come here=1,stop=1", threshold_offset=2.0
        ).successful
        listener.spin_for(1)
        drivers.play(blocks(demo_samples))
    assert [message.keyword for message in listener.keywords] == ["come here", "stop"]


def test_a_lifecycle_manager_starts_stops_and_starts_the_graph_again(listener, demo_samples):
    names = ["fusion", "audio_spotter", "visual_spotter", "printer"]
    clients = [listener.node.create_client(ChangeState, f"/{name}/change_state") for name in names]

    def transition(number):
        for client in clients:
            listener.spin_until(client.service_is_ready)
            listener.spin_until(
                (answer := client.call_async(ChangeState.Request(transition=Transition(id=number)))).done
            )
            assert answer.result().success

    with Drivers(listener, "--ros-args", "-p", "autostart:=false", waits=False) as drivers:
        transition(Transition.TRANSITION_CONFIGURE)
        for count in (1, 2):
            transition(Transition.TRANSITION_ACTIVATE)
            drivers.wait_until_ready(count)
            drivers.play(blocks(demo_samples[:24000]))
            transition(Transition.TRANSITION_DEACTIVATE)
            drivers.play(blocks(demo_samples[:24000]))
    assert [message.keyword for message in listener.keywords] == DEMO_WORDS[:1] * 2
