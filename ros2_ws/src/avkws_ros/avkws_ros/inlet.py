"""A subscription to someone else's driver, which follows the reliability and the type that the driver publishes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rclpy.exceptions import InvalidTopicNameException
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription
from sensor_msgs.msg import CompressedImage, Image

from avkws.errors import AvkwsError
from avkws_ros import topics
from avkws_ros.graph_node import GraphNode
from avkws_ros.topics import Topic

CHECK_S = 0.25
IMAGE_PARAMETER = {"image_topic": "Where pictures come from: Image or CompressedImage, or else its /compressed."}


class Inlet:
    def __init__(
        self, node: GraphNode, topic: Topic, callback: Callable[[Any], None], raw: bool = False, polls: bool = True
    ) -> None:
        """Without `polls`, its owner calls `follow`."""
        self._node, self._usual, self._callback, self._raw = node, topic, callback, raw
        try:
            self._name = node.resolve_topic_name(topic.name)
        except (InvalidTopicNameException, RuntimeError, ValueError) as error:
            raise AvkwsError(f"{topic.name!r} is no valid name for a topic") from error
        self._subscription: Subscription | None = None
        self._is_flowing = False
        self.topic = topic
        self.is_wanted: Callable[[], bool] = lambda: True
        if polls:
            node.every(CHECK_S, self.follow)
        node.while_active.callback(self.close)

    @property
    def is_matched(self) -> bool:
        return self._subscription is not None and self._subscription.get_publisher_count() > 0

    def open(self, topic: Topic | None = None) -> None:
        """Without this it waits for a publisher. One process cannot read a topic as two types, so few may guess."""
        self.close()
        self.topic = topic or self._usual
        self._subscription = self._node.open_subscription(self.topic, self._receive, self._raw)

    def follow(self) -> None:
        was_flowing, self._is_flowing = self._is_flowing, False
        if not self.is_wanted():
            self.close()
        elif not was_flowing and (offered := self._offered()) and (offered != self.topic or not self._subscription):
            self.open(offered)

    def _offered(self) -> Topic | None:
        choices = [(self._usual.name, self._usual.type)]
        if self._usual.type is Image:
            choices += [(self._usual.name, CompressedImage), (f"{self._name}/compressed", CompressedImage)]
        for name, kind in choices:
            publishers = self._node.get_publishers_info_by_topic(name)
            offers = {p.qos_profile.reliability for p in publishers if p.topic_type.endswith(f"/{kind.__name__}")}
            if ReliabilityPolicy.BEST_EFFORT in offers:
                qos = QoSProfile(depth=self._usual.qos.depth, reliability=ReliabilityPolicy.BEST_EFFORT)
                return replace(self._usual, name=name, type=kind, qos=qos)
            if offers:
                return replace(self._usual, name=name, type=kind)
        return None

    def _receive(self, message: Any) -> None:
        self._is_flowing = True
        self._callback(message)

    def close(self) -> None:
        if self._subscription:
            self._node.close_subscription(self._subscription)
        self._subscription = None


def image_topic(node: GraphNode) -> Topic:
    return replace(topics.IMAGE, name=node.setting("image_topic"))
