"""Other people's drivers, and what the graph shows of its work."""

import subprocess
from importlib.util import find_spec

import cv2
import numpy as np
import pytest
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CompressedImage, Image

from avkws.messages import video_frame_from
from avkws.sources.recording import open_recording
from avkws.units import MILLISECOND
from avkws_ros import topics
from avkws_ros.conversions import header, image_message
from support.commands import assert_one_line_error, spot
from support.data import DEMO, DEMO_WORDS
from support.drivers import Drivers
from support.files import write_media
from support.graph import RUN, node_command
from support.streams import blocks, merged, shifted


def as_jpeg(frame, frame_id):
    data = cv2.imencode(".jpg", frame.pixels)[1].tobytes()
    return CompressedImage(header=header(frame.stamp_ns, frame_id), format="jpeg", data=data)


def figures_in(diagnostics):
    """Each node's latest."""
    statuses = [status for array in diagnostics for status in array.status]
    return {status.name: {pair.key: pair.value for pair in status.values} for status in statuses}


@pytest.mark.parametrize(
    ("image", "to_message"),
    [
        (topics.Topic("eye/image", Image, qos_profile_sensor_data), image_message),
        (topics.Topic("eye/image/compressed", CompressedImage, topics.IMAGE.qos), as_jpeg),
    ],
)
def test_a_late_camera_of_any_kind_is_read_and_its_offset_published(listener, speakers, image, to_message):
    samples, pictures, _ = speakers[0]
    hints, offsets = (
        listener.collect(t, lambda message: message.data) for t in (topics.VIEW_HINT, topics.VIDEO_OFFSET)
    )
    with Drivers(listener, "--image-topic", "eye/image", image=image, to_message=to_message) as drivers:
        listener.spin_until(drivers.image.get_subscription_count)
        drivers.play(merged(blocks(samples[:96000]), shifted(pictures[:140], 400 * MILLISECOND)))
    assert "ok" in hints
    assert offsets[-1] == pytest.approx(0.4, abs=0.06)


def test_each_malformed_image_is_named_once_and_the_graph_hears_on(listener, demo_samples):
    with Drivers(listener) as drivers:
        for _ in range(5):
            drivers.image.publish(Image(height=2, width=2, step=2, encoding="32FC1", data=bytes(4)))
            drivers.image.publish(Image(height=2, width=2, step=6, encoding="bgr8", data=bytes(5)))
        drivers.play(blocks(demo_samples[:24000]))
        assert [drivers.graph.output().count(cause) for cause in ("'32FC1'", "and 5 bytes")] == [1, 1]
    assert [message.keyword for message in listener.keywords] == DEMO_WORDS[:1]


def test_every_node_reports_and_the_debug_image_is_drawn_only_while_it_is_read(listener, speakers):
    samples, pictures, _ = speakers[0]
    clip = merged(blocks(samples[:48000]), pictures[:75])
    diagnostics = listener.collect(topics.DIAGNOSTICS)
    with Drivers(listener) as drivers:
        drivers.play(clip, linger_s=0)
        figures = figures_in(diagnostics)
        drawings = listener.collect(topics.DEBUG_IMAGE)
        drivers.play(clip, linger_s=0)
    assert set(figures) == {"audio_spotter", "visual_spotter", "fusion", "endpoint_detector", "printer", "monitor"}
    assert float(figures["audio_spotter"]["audio in (Hz)"]) == pytest.approx(25, abs=8)
    assert -60 < float(figures["audio_spotter"]["level (dBFS)"]) < 0
    assert float(figures["visual_spotter"]["face size (pixels between the eyes)"]) > 30
    assert not any(key.endswith("(Hz)") for key in figures["monitor"])
    assert video_frame_from(drawings[-1]).pixels[:400].std() > 20


def test_a_recorded_run_replays_to_the_same_keywords_and_is_never_overwritten(listener, demo_samples, tmp_path):
    film = write_media(tmp_path / "wall.mkv", demo_samples, [np.full((48, 64), 90, np.uint8)] * 100)
    command = [*RUN, "--input", film, "--record", bag := tmp_path / "my bag"]
    listener.play(command)
    assert [(e["keyword"], e["start"], e["end"]) for e in spot(bag)] == listener.timed_keywords() != []
    assert len(list(open_recording(bag).pictures())) == 100
    assert "/keywords" in (bag / "metadata.yaml").read_text()
    result = subprocess.run([*RUN, "--input", DEMO, "--record", bag], capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert "exists already" in result.stderr


@pytest.mark.parametrize(("node", "package"), [("audio_common", "audio_common_msgs"), ("live_speech", "hri_msgs")])
def test_a_bridge_names_the_package_that_it_lacks(node, package):
    if find_spec(package):
        pytest.skip(f"{package} is installed")
    result = subprocess.run(node_command(node), capture_output=True, text=True, timeout=60)
    assert_one_line_error(result, f"{package} is not installed")
