from avkws_msgs.msg import Keyword
from builtin_interfaces.msg import Time

from avkws.messages import nanoseconds
from avkws.terminal import describe
from avkws.units import SECOND
from avkws_ros import topics
from avkws_ros.graph_node import GraphNode


class PrinterNode(GraphNode):
    """Prints keywords, timed from the start of the recording, or from its own start."""

    def start(self) -> None:
        self._origin_ns = self.now_ns()
        self._keywords = self.subscribe(topics.KEYWORDS, self._print)
        self.subscribe(topics.INPUT_START, self._note_start)
        self.announce_when_connected()

    def is_connected(self) -> bool:
        return self._keywords.get_publisher_count() > 0

    def _note_start(self, start: Time) -> None:
        self._origin_ns = nanoseconds(start)

    def _print(self, message: Keyword) -> None:
        start_s, end_s = ((nanoseconds(time) - self._origin_ns) / SECOND for time in (message.start, message.end))
        print(describe(message.keyword, start_s, end_s, message.confidence), flush=True)
