"""rosbag2 bags, in mcap or sqlite3."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from avkws.errors import AvkwsError
from avkws.events import AudioChunk, Sense, VideoFrame
from avkws.messages import audio_chunk_from, nanoseconds, video_frame_from

_TOPICS = {
    Sense.AUDIO: ("audio", ("avkws_msgs/msg/AudioChunk",)),
    Sense.VISUAL: ("image_raw", ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")),
}


class Bag:
    def __init__(self, path: Path) -> None:
        self.path = path
        if path.is_dir() and not (path / "metadata.yaml").is_file():
            raise AvkwsError(f"{path}: a folder, but not a rosbag2 bag: it has no metadata.yaml")
        with self._opened() as reader:
            self._topics = {sense: topic for sense in Sense if (topic := _topic_of(reader, sense))}
        self.senses = frozenset(self._topics)
        if not self.senses:
            wanted = " or ".join(f"{name} ({kinds[0]})" for name, kinds in _TOPICS.values())
            raise AvkwsError(f"{path}: the bag has no messages on {wanted}")
        self.start_ns = min(next(self._read(sense, lambda m: nanoseconds(m.header.stamp))) for sense in self.senses)

    def sound(self) -> Iterator[AudioChunk]:
        return self._read(Sense.AUDIO, audio_chunk_from)

    def pictures(self) -> Iterator[VideoFrame]:
        return self._read(Sense.VISUAL, video_frame_from)

    def _read[Message](self, sense: Sense, convert: Callable[[Any], Message]) -> Iterator[Message]:
        with self._opened() as reader:
            connections = [c for c in reader.connections if c.topic == self._topics[sense]]
            for connection, _, raw in reader.messages(connections):
                yield convert(reader.deserialize(raw, connection.msgtype))

    @contextmanager
    def _opened(self) -> Iterator[AnyReader]:
        try:
            with AnyReader([self.path], default_typestore=get_typestore(Stores.ROS2_JAZZY)) as reader:
                yield reader
        except AvkwsError as error:
            raise AvkwsError(f"{self.path}: {error}") from error
        except Exception as error:  # each storage format and compression raises its own kinds
            cause = " ".join(str(error).split())
            raise AvkwsError(f"{self.path}: not a rosbag2 bag, or a damaged or truncated one ({cause})") from error


def _topic_of(reader: AnyReader, sense: Sense) -> str | None:
    """The topic may be in any namespace."""
    name, kinds = _TOPICS[sense]
    topics = sorted({c.topic for c in reader.connections if c.msgtype in kinds and c.msgcount})
    named = [t for t in topics if t.endswith(f"/{name}")] or [t for t in topics if t.endswith(f"/{name}/compressed")]
    if f"/{name}" in named:
        return f"/{name}"
    if len(named) > 1:
        raise AvkwsError(f"the bag has several {name} topics: {', '.join(named)}")
    return named[0] if named else None
