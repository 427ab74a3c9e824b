"""Writes messages, as they were sent, to a rosbag2 bag."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from rosbags.interfaces import Connection
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from avkws.errors import AvkwsError
from avkws.files import check_writable

VERSION: Final = 8  # of the metadata; every ROS 2 since Iron reads it


class BagWriter:
    def __init__(self, path: Path, definitions: Path) -> None:
        """`definitions` is the folder of avkws_msgs' .msg files."""
        if path.exists():
            raise AvkwsError(f"{path} exists already: give the recording a new name")
        check_writable(path.parent)
        self._path, self._store = path, get_typestore(Stores.ROS2_JAZZY)
        for file in definitions.glob("*.msg"):
            self._store.register(get_types_from_msg(file.read_text(), f"avkws_msgs/msg/{file.stem}"))
        self._connections: dict[tuple[str, str], Connection] = {}
        self._writer = Writer(path, version=VERSION, storage_plugin=StoragePlugin.MCAP)
        with self._explained():
            self._writer.open()

    def write(self, topic: str, kind: str, time_ns: int, data: bytes) -> None:
        with self._explained():
            if (topic, kind) not in self._connections:
                self._connections[topic, kind] = self._writer.add_connection(topic, kind, typestore=self._store)
            self._writer.write(self._connections[topic, kind], time_ns, data)

    def close(self) -> None:
        with self._explained():
            self._writer.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise AvkwsError(f"cannot write {self._path}: {error.strerror}") from error
