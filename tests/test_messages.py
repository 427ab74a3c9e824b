from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from avkws.errors import AvkwsError
from avkws.messages import audio_chunk_from, audio_common_samples, video_frame_from

HEADER = SimpleNamespace(stamp=SimpleNamespace(sec=2, nanosec=5))


def image(encoding, step, data):
    return SimpleNamespace(header=HEADER, height=2, width=1, step=step, encoding=encoding, data=bytes(data))


@pytest.mark.parametrize(("encoding", "grey"), [("rgb8", [76, 29]), ("bgr8", [29, 76]), ("mono8", [255, 0])])
def test_colour_order_and_row_padding(encoding, grey):
    frame = video_frame_from(image(encoding, 4, [255, 0, 0, 9, 0, 0, 255, 9]))
    assert frame.pixels.ravel().tolist() == grey
    assert frame.stamp_ns == 2_000_000_005


@pytest.mark.parametrize(
    ("message", "cause"), [(image("32FC1", 4, [0] * 8), "32FC1"), (image("bgr8", 3, [0] * 5), "5 bytes")]
)
def test_a_malformed_image_is_named(message, cause):
    with pytest.raises(AvkwsError, match=cause):
        video_frame_from(message)


def test_a_zero_rate_is_named():
    with pytest.raises(AvkwsError, match="0 Hz"):
        audio_chunk_from(SimpleNamespace(header=HEADER, sample_rate=0, sample_index=0, samples=[0.0]))


@pytest.mark.parametrize(("encoding", "pair"), [("yuv422", [128, 10, 128, 20]), ("yuv422_yuy2", [10, 128, 20, 128])])
def test_both_orders_of_yuv(encoding, pair):
    message = SimpleNamespace(header=HEADER, height=1, width=2, step=6, encoding=encoding, data=bytes([*pair, 9, 9]))
    assert video_frame_from(message).pixels.tolist() == [[10, 20]]


def test_a_compressed_image_is_decoded_and_a_damaged_one_named():
    data = cv2.imencode(".png", np.full((2, 3, 3), 70, np.uint8))[1].tobytes()
    assert video_frame_from(SimpleNamespace(header=HEADER, format="png", data=data)).pixels.tolist() == [[70] * 3] * 2
    for damaged in (b"", data[:30]):
        with pytest.raises(AvkwsError, match="damaged"):
            video_frame_from(SimpleNamespace(header=HEADER, format="png", data=damaged))


def test_an_image_past_the_limit_is_refused():
    with pytest.raises(AvkwsError, match="20000x20000"):
        video_frame_from(SimpleNamespace(header=HEADER, height=20000, width=20000, step=1, encoding="mono8", data=b""))


def test_audio_commons_wave_is_read_and_its_mp3_refused():
    info = SimpleNamespace(coding_format="wave", sample_format="S16LE", sample_rate=16000, channels=2)
    assert audio_common_samples(bytes([0, 64, 0, 192]), info).tolist() == [[0.5, -0.5]]
    info.coding_format = "mp3"
    with pytest.raises(AvkwsError, match="format:=wave"):
        audio_common_samples(b"", info)
