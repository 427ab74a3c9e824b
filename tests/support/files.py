"""Writes media files, manifests and bags."""

import json
from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from avkws.events import AudioChunk, Modality
from avkws.sources.media import MediaFile
from avkws.sources.recording import captures
from avkws.units import SECOND
from support.data import REPOSITORY

BAG_START_NS = 1_700_000_000 * SECOND


def write_media(path, samples=None, pictures=(), rate=16000, fps=25, channels=1, quality=12):
    """The name's ending picks the container and its usual codecs."""
    with av.open(str(path), "w") as container:
        video = (
            container.add_stream("libx264", fps, {"crf": str(quality), "preset": "ultrafast"})
            if len(pictures)
            else None
        )
        codec = "pcm_s16le" if path.suffix == ".mkv" else container.default_audio_codec
        layout = ("mono", "stereo")[channels - 1]
        audio = container.add_stream(codec, rate, layout=layout) if samples is not None else None
        if video:
            video.codec_context.height, video.codec_context.width = pictures[0].shape
        for index, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(picture, format="gray")
            frame.pts, frame.time_base = index, Fraction(1, fps)
            container.mux(video.encode(frame))
        for first in range(0, len(samples) if audio else 0, 1024):
            planes = np.tile(samples[first : first + 1024].astype(np.float32), (channels, 1))
            frame = av.AudioFrame.from_ndarray(planes, format="fltp", layout=layout)
            frame.rate, frame.pts = rate, first
            container.mux(audio.encode(frame))
        for stream in filter(None, (video, audio)):
            container.mux(stream.encode(None))
    return path


def write_manifest(path, rows):
    path.write_text("".join(json.dumps({**row, "media": str(row["media"])}) + "\n" for row in rows))
    return path


def end_to_end(rows):
    """GRID clips as one stream from BAG_START_NS, and its true words in seconds from there."""
    stream, truth = [], []
    for index, row in enumerate(rows):
        clip = captures(MediaFile(row["media"]), Modality.BOTH.senses, chunk_samples=480)
        shift_ns = BAG_START_NS + index * 3500 * SECOND // 1000
        stream += [replace(capture, stamp_ns=capture.stamp_ns + shift_ns) for capture in clip]
        truth += [(word, start + 3.5 * index, end + 3.5 * index) for word, start, end in row["words"]]
    return stream, truth


def write_bag(path, stream, storage="mcap", namespace=""):
    store = get_typestore(Stores.ROS2_JAZZY)
    definition = (REPOSITORY / "ros2_ws/src/avkws_msgs/msg/AudioChunk.msg").read_text()
    store.register(get_types_from_msg(definition, "avkws_msgs/msg/AudioChunk"))
    types = store.types
    with Writer(path, version=8, storage_plugin=StoragePlugin[storage.upper()]) as bag:
        audio = bag.add_connection(f"{namespace}/audio", "avkws_msgs/msg/AudioChunk", typestore=store)
        image = bag.add_connection(f"{namespace}/image_raw", "sensor_msgs/msg/Image", typestore=store)
        for capture in stream:
            header = types["std_msgs/msg/Header"](
                types["builtin_interfaces/msg/Time"](*divmod(capture.stamp_ns, SECOND)), ""
            )
            if isinstance(capture, AudioChunk):
                connection, fields = audio, (capture.rate_hz, capture.sample_index, capture.samples)
            else:
                height, width = capture.pixels.shape
                connection, fields = image, (height, width, "bgr8", 0, 3 * width, capture.pixels.repeat(3))
            message = types[connection.msgtype](header, *fields)
            bag.write(connection, capture.end_ns, store.serialize_cdr(message, connection.msgtype))
    return path
