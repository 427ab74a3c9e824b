import shutil
from functools import partial
from pathlib import Path
from typing import ClassVar

from ament_index_python import get_package_share_directory
from sensor_msgs.msg import CompressedImage

from avkws.errors import AvkwsError
from avkws.sources.bag_writer import BagWriter
from avkws_ros import topics
from avkws_ros.graph_node import GraphNode
from avkws_ros.inlet import CHECK_S, IMAGE_PARAMETER, Inlet, image_topic

RESULTS = (topics.KEYWORDS, topics.REJECTED, topics.MUTE, topics.VIEW_HINT, topics.VIDEO_OFFSET, topics.DIAGNOSTICS)
MIN_FREE_BYTES = 200_000_000  # it stops while there is room to finish the bag, and for the robot to go on


class RecorderNode(GraphNode):
    PARAMETERS: ClassVar = {"folder": "The new folder to write the bag in.", **IMAGE_PARAMETER}
    _error: AvkwsError | None = None

    def start(self) -> None:
        if not self.setting("folder"):
            raise AvkwsError("the recorder needs a name for the bag in its parameter 'folder'")
        self._folder = Path(self.setting("folder")).expanduser()
        self._bag = BagWriter(self._folder, Path(get_package_share_directory("avkws_msgs"), "msg"))
        self.while_active.callback(self._bag.close)
        # They are stored under the usual names, so that the bag plays wherever it came from.
        sources = {topic.name: topic for topic in (topics.AUDIO, *RESULTS)} | {topics.IMAGE.name: image_topic(self)}
        self._inlets = {
            name: Inlet(self, topic, partial(self._write, name), raw=True, polls=False)
            for name, topic in sources.items()
        }
        self._inlets[topics.AUDIO.name].open()
        self.every(CHECK_S, self._follow)
        self.every(0.5, self._check_room)
        self.announce_when_connected(f"recording sound and pictures in {self._folder}")

    def is_connected(self) -> bool:
        return self._inlets[topics.AUDIO.name].is_matched and self._inlets[topics.KEYWORDS.name].is_matched

    def check(self) -> None:
        if self._error:
            raise self._error

    def _follow(self) -> None:
        for inlet in self._inlets.values():
            inlet.follow()

    def _check_room(self) -> None:
        if shutil.disk_usage(self._folder).free < MIN_FREE_BYTES:
            self._error = AvkwsError(f"the disk is nearly full, so the recording in {self._folder} ends here")

    def _write(self, name: str, data: bytes) -> None:
        kind = self._inlets[name].topic.type
        topic = "/" + name.lstrip("/") + "/compressed" * (kind is CompressedImage)
        try:
            self._bag.write(topic, f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}", self.now_ns(), data)
        except AvkwsError as error:
            self._error = error
