import time
from dataclasses import replace
from typing import ClassVar

from avkws_msgs.msg import Keyword
from geometry_msgs.msg import Twist, TwistStamped, Vector3
from rclpy.duration import Duration

from avkws.driving import ACTIONS, NO_HEARTBEAT, Driver, DriveSettings, Velocity
from avkws.words.vocabulary import split_keywords
from avkws_ros import topics
from avkws_ros.conversions import decision_from, header
from avkws_ros.graph_node import GraphNode

TICK_S = 0.05


class DriveNode(GraphNode):
    """The example behaviour."""

    PARAMETERS: ClassVar = {
        "topic": "Where velocities go.",
        "stamped": "Publish TwistStamped in place of Twist.",
        "frame_id": "The frame of a TwistStamped.",
        "speed": "Forwards, in metres a second. Backwards is half of it.",
        "turn_rate": "In radians a second.",
        "motion_s": "How long one command drives forwards or backwards.",
        "max_age_s": "A command that ended longer ago than this is ignored.",
        "obey_anyone": "Move even with no visible speaker and no address word.",
        **{action: f"The keywords for {action!r}, separated by commas." for action in ACTIONS},
    }

    def start(self) -> None:
        actions = {word.casefold(): action for action in ACTIONS for word in split_keywords(self.setting(action))}
        speed, turn_rate, motion_s = map(self.setting, ("speed", "turn_rate", "motion_s"))
        self._driver = Driver(
            DriveSettings(
                actions, speed, turn_rate, motion_s, self.duration_ns("max_age_s"), self.setting("obey_anyone")
            )
        )
        self._frame_id, self._last = self.setting("frame_id"), Velocity()
        self._output = replace(
            topics.VELOCITY, name=self.setting("topic"), type=TwistStamped if self.setting("stamped") else Twist
        )
        self.advertise(self._output)
        self.while_active.callback(self._halt)
        self._keywords = self.subscribe(topics.KEYWORDS, self._obey)
        self.subscribe(topics.HEARTBEAT, lambda _: self._driver.note_heartbeat(time.monotonic_ns()))
        self.every(TICK_S, self._tick)
        self.announce_when_connected()

    def is_connected(self) -> bool:
        return self._keywords.get_publisher_count() > 0

    def _obey(self, message: Keyword) -> None:
        word = decision_from(message)
        if reason := self._driver.obey(word, self.now_ns() - word.end_ns, time.monotonic_ns()):
            self.get_logger().warning(f"ignoring {word.keyword!r}: {reason}")
        self._tick()

    def _tick(self) -> None:
        if (velocity := self._driver.velocity(now_ns := time.monotonic_ns())) is not None:
            if velocity != self._last and not self._driver.hears(now_ns):
                self.get_logger().warning(f"halting: {NO_HEARTBEAT}")
            self._publish(velocity)

    def _halt(self) -> None:
        self._publish(Velocity())
        self.publisher_of(self._output).wait_for_all_acked(Duration(seconds=0.5))

    def _publish(self, velocity: Velocity) -> None:
        twist = Twist(linear=Vector3(x=float(velocity.linear)), angular=Vector3(z=float(velocity.angular)))
        is_stamped = self._output.type is TwistStamped
        self.send(
            self._output,
            TwistStamped(header=header(self.now_ns(), self._frame_id), twist=twist) if is_stamped else twist,
        )
        if velocity != self._last:
            self._last = velocity
            self.get_logger().info(f"{velocity.linear:.2f} m/s, {velocity.angular:.2f} rad/s")
