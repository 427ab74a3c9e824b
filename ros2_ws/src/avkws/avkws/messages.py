"""Reads sound and pictures from anything shaped like their ROS messages, whether from rclpy or from a bag."""

from contextlib import suppress
from typing import Any

import cv2
import numpy as np

from avkws.errors import AvkwsError
from avkws.events import AudioChunk, VideoFrame
from avkws.limits import MAX_CHUNK_S, check_picture, check_sound
from avkws.units import SECOND, Floats

# Bytes in a pixel, and OpenCV's conversion to grey.
_ENCODINGS = {
    "mono8": (1, None),
    "8UC1": (1, None),
    "bgr8": (3, cv2.COLOR_BGR2GRAY),
    "8UC3": (3, cv2.COLOR_BGR2GRAY),
    "rgb8": (3, cv2.COLOR_RGB2GRAY),
    "bgra8": (4, cv2.COLOR_BGRA2GRAY),
    "rgba8": (4, cv2.COLOR_RGBA2GRAY),
    "yuv422": (2, cv2.COLOR_YUV2GRAY_UYVY),
    "uyvy": (2, cv2.COLOR_YUV2GRAY_UYVY),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2GRAY_YUY2),
    "yuyv": (2, cv2.COLOR_YUV2GRAY_YUY2),
}
# GStreamer's names: the type, the value of silence, and the full scale.
_SAMPLE_FORMATS = {
    "S16LE": ("<i2", 0, 2**15),
    "S32LE": ("<i4", 0, 2**31),
    "F32LE": ("<f4", 0, 1),
    "U8": ("u1", 128, 128),
}


def nanoseconds(time: Any) -> int:
    return int(time.sec) * SECOND + int(time.nanosec)


def audio_chunk_from(message: Any) -> AudioChunk:
    check_sound(message.sample_rate)
    if len(message.samples) > MAX_CHUNK_S * message.sample_rate:
        raise AvkwsError(f"a chunk of sound is longer than {MAX_CHUNK_S} s")
    samples = np.asarray(message.samples, np.float32)
    return AudioChunk(nanoseconds(message.header.stamp), message.sample_rate, message.sample_index, samples)


def audio_common_samples(data: Any, info: Any) -> Floats:
    """Shape (samples, channels), from the bytes of an audio_common_msgs/AudioData and its AudioInfo."""
    if info.coding_format != "wave":
        raise AvkwsError(
            f"the sound is {info.coding_format!r}, which is lossy and late: start audio_capture with format:=wave"
        )
    if info.sample_format not in _SAMPLE_FORMATS:
        raise AvkwsError(f"the sample format is {info.sample_format!r}, not one of {', '.join(_SAMPLE_FORMATS)}")
    check_sound(info.sample_rate, info.channels)
    kind, silence, scale = _SAMPLE_FORMATS[info.sample_format]
    if len(data) % (np.dtype(kind).itemsize * info.channels):
        raise AvkwsError(
            f"{len(data)} bytes are no whole number of {info.channels}-channel {info.sample_format} samples"
        )
    return (np.frombuffer(data, kind).astype(np.float32).reshape(-1, info.channels) - silence) / np.float32(scale)


def video_frame_from(message: Any) -> VideoFrame:
    """From an Image or a CompressedImage."""
    grey = _decoded(message) if hasattr(message, "format") else _unpacked(message)
    return VideoFrame(nanoseconds(message.header.stamp), np.ascontiguousarray(grey, np.uint8))


def _decoded(message: Any) -> np.ndarray:
    with suppress(cv2.error):
        if (grey := cv2.imdecode(np.frombuffer(message.data, np.uint8), cv2.IMREAD_GRAYSCALE)) is not None:
            return grey
    raise AvkwsError(f"a compressed image ({message.format!r}) is damaged, too large, or neither JPEG nor PNG")


def _unpacked(message: Any) -> np.ndarray:
    if message.encoding not in _ENCODINGS:
        raise AvkwsError(f"the image encoding is {message.encoding!r}, not one of {', '.join(_ENCODINGS)}")
    channels, conversion = _ENCODINGS[message.encoding]
    height, width, step = message.height, message.width, message.step
    check_picture(width, height)
    if step < width * channels or len(message.data) != height * step:
        raise AvkwsError(f"a {width}x{height} {message.encoding} image has step {step} and {len(message.data)} bytes")
    rows = np.frombuffer(message.data, np.uint8).reshape(height, step)[:, : width * channels]
    return rows if conversion is None else cv2.cvtColor(rows.reshape(height, width, channels), conversion)
