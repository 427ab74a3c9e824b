import re
import subprocess

import pytest
import yaml
from avkws_msgs.msg import AudioChunk
from rclpy.parameter_client import AsyncParameterClient
from rclpy.qos import DurabilityPolicy, ReliabilityPolicy

from avkws.audio.endpoint import DEFAULT_HANGOVER_NS, DEFAULT_METHOD
from avkws.audio.gate import DEFAULT_PRE_ROLL_NS
from avkws.model_store import DEFAULT_MODEL
from avkws.progress import DEFAULT_MAX_WAIT_NS
from avkws_ros import topics
from support.commands import assert_one_line_error
from support.data import DEMO, REPOSITORY
from support.graph import RUN, node_command, started

CONFIG = {
    section.removeprefix("/**").lstrip("/"): values["ros__parameters"]
    for section, values in yaml.safe_load((REPOSITORY / "config" / "avkws.yaml").read_text()).items()
}


def test_the_nodes_defaults_are_those_of_the_core():
    assert CONFIG[""] == {
        "model": DEFAULT_MODEL,
        "keywords": "",
        "vocabulary": "",
        "image_topic": topics.IMAGE.name,
        "max_wait_s": DEFAULT_MAX_WAIT_NS / 1e9,
        "autostart": True,
    }
    assert CONFIG["endpoint_detector"] == {"method": DEFAULT_METHOD, "hangover_s": DEFAULT_HANGOVER_NS / 1e9}
    assert CONFIG["audio_spotter"] == {"pre_roll_s": DEFAULT_PRE_ROLL_NS / 1e9}


def test_the_docs_name_every_topic_and_parameter():
    rows = [line for line in (REPOSITORY / "docs" / "nodes.md").read_text().splitlines() if line.startswith("|")]
    documented = set(re.findall(r"`([\w/]+)`", "".join(rows)))
    names = {topic.name for topic in vars(topics).values() if isinstance(topic, topics.Topic)}
    assert names | {name for section in CONFIG.values() for name in section} <= documented


def test_parameters_are_described_and_keywords_are_reliable_and_volatile(listener, tmp_path):
    (file := tmp_path / "params.yaml").write_text(
        "fusion:\n  ros__parameters:\n    threshold_offset: 2\n/**:\n  ros__parameters:\n    keywords: one\n"
    )
    options = ["--params-file", file, "--keywords", "two", "--ros-args", "-p", "use_sim_time:=true"]
    with started([*RUN, "--input", DEMO, *options]):
        client = AsyncParameterClient(listener.node, "fusion")
        listener.spin_until(lambda: listener.starts and client.services_are_ready())
        names = ["threshold_offset", "keywords", "model"]
        values, descriptions = client.get_parameters(names), client.describe_parameters(names)
        listener.spin_until(lambda: values.done() and descriptions.done())
        (publisher,) = listener.node.get_publishers_info_by_topic("/keywords")
    offset, keywords, model = values.result().values
    assert (offset.integer_value, keywords.string_value, model.string_value) == (2, "two", "default")
    assert all(descriptor.description for descriptor in descriptions.result().descriptors)
    assert publisher.qos_profile.reliability == ReliabilityPolicy.RELIABLE
    assert publisher.qos_profile.durability == DurabilityPolicy.VOLATILE


def test_a_malformed_message_is_reported_and_the_node_lives(listener):
    audio = listener.node.create_publisher(AudioChunk, "/audio", topics.AUDIO.qos)
    speech = listener.collect(topics.SPEECH)
    with started(node_command("endpoint_detector", "method:=webrtc")) as node:

        def sent_and_answered():
            for rate in (0, 16000):
                audio.publish(AudioChunk(sample_rate=rate, samples=[0.0] * 640))
            return speech and "0 Hz" in node.output()

        listener.spin_until(sent_and_answered)
        assert node.output().count("0 Hz, not") == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--input", "missing.mp4"], "missing.mp4: no such file"),
        (["--input", DEMO, "--keywords", "left,room 101"], "write numbers as words"),
        (["--input", DEMO, "--model", "nothing"], "no model at 'nothing'"),
        (["--input", DEMO, "--params-file", "missing.yaml"], "cannot read the parameter file missing.yaml"),
        (["--input", DEMO, "--ros-args", "-p", "threshold_offset:=high"], "threshold_offset must be a number"),
    ],
)
def test_bad_input_is_a_one_line_error(arguments, cause):
    assert_one_line_error(subprocess.run([*RUN, *arguments], capture_output=True, text=True, timeout=60), cause)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("/**/fusion:\n  ros__parameters:\n    treshold_offset: 1", "fusion has no parameter 'treshold_offset'"),
        ("fusion:\n  ros__parameters:\n    keywords: left", "several nodes need 'keywords'"),
        ("fusion:\n  threshold_offset: 1", "ros__parameters"),
        ("fusion:\n  ros__parameters: [", "not valid YAML"),
    ],
)
def test_a_mistake_in_the_parameter_file_is_a_one_line_error(tmp_path, text, cause):
    (file := tmp_path / "params.yaml").write_text(text)
    command = [*RUN, "--input", DEMO, "--params-file", file]
    assert_one_line_error(subprocess.run(command, capture_output=True, text=True, timeout=60), cause)
