"""What all nodes share: a life cycle, described parameters with defaults from config/, topics and diagnostics."""

import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any, ClassVar

from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.lifecycle import LifecycleNode, State, TransitionCallbackReturn
from rclpy.parameter import Parameter
from rclpy.publisher import Publisher
from rclpy.subscription import Subscription
from rclpy.timer import Timer
from std_msgs.msg import String

from avkws.errors import AvkwsError
from avkws.units import SECOND
from avkws_ros import topics
from avkws_ros.conversions import header
from avkws_ros.parameters import converted, defaults_of
from avkws_ros.shortcuts import Shortcuts
from avkws_ros.topics import Topic
from avkws_ros.vitals import Vitals

CONNECTION_CHECK_S, DIAGNOSTICS_S = 0.1, 1.0
MAX_DURATION_S = 30


class GraphNode(LifecycleNode):
    """A node loads what it needs in `prepare`, and works from `start` until it is deactivated."""

    PARAMETERS: ClassVar[dict[str, str]] = {}  # with their descriptions
    CHANGEABLE: ClassVar[tuple[str, ...]] = ()

    def __init__(self, role: str, overrides: Mapping[str, str], shortcuts: Shortcuts) -> None:
        super().__init__(role, parameter_overrides=[Parameter(key, value=value) for key, value in overrides.items()])
        self.role = role  # stays the same when the node is renamed
        self._shortcuts = shortcuts
        self.done = False
        self.vitals = Vitals()
        self.while_active = ExitStack()
        self._failure: Exception | None = None
        self._outputs: dict[str, tuple[Topic, Publisher]] = {}
        self._steady_clock = Clock(clock_type=ClockType.STEADY_TIME)  # simulated time may stand still
        descriptions = {"autostart": "False waits for a lifecycle manager to configure and activate the node."}
        for name, description in (descriptions | self.PARAMETERS).items():
            # Any type is let in, because YAML makes a number of `device: 0` and an integer of `fps: 30`.
            descriptor = ParameterDescriptor(
                description=description, read_only=name not in self.CHANGEABLE, dynamic_typing=True
            )
            self.declare_parameter(name, defaults_of(role)[name], descriptor)

    def prepare(self) -> None:
        pass

    def start(self) -> None:
        pass

    def health(self) -> tuple[str, dict[str, object]]:
        """A warning or nothing, and figures for /diagnostics."""
        return "", {}

    def check(self) -> None:
        """Raises what went wrong outside the executor, if anything did."""

    def begin(self) -> None:
        for transition in (self.trigger_configure, self.trigger_activate) if self.setting("autostart") else ():
            transition()
            if self._failure:
                raise self._failure

    def on_configure(self, state: State) -> TransitionCallbackReturn:
        return self._attempt(self.prepare)

    def on_activate(self, state: State) -> TransitionCallbackReturn:
        return self._attempt(self._activate)

    def on_deactivate(self, state: State) -> TransitionCallbackReturn:
        return self._attempt(self.while_active.close)

    def on_shutdown(self, state: State) -> TransitionCallbackReturn:
        return self.on_deactivate(state)

    def destroy_node(self) -> None:
        try:
            self.while_active.close()
        finally:
            super().destroy_node()

    def setting(self, name: str) -> Any:
        return converted(self.role, name, self.get_parameter(name).value)

    def duration_ns(self, name: str) -> int:
        if not 0 <= (seconds := self.setting(name)) <= MAX_DURATION_S:
            raise AvkwsError(f"the parameter {name} must be from 0 to {MAX_DURATION_S} seconds, not {seconds}")
        return round(seconds * SECOND)

    def now_ns(self) -> int:
        return self.get_clock().now().nanoseconds

    def advertise(self, *outputs: Topic) -> None:
        for topic in (topic for topic in outputs if topic.name not in self._outputs):
            self._outputs[topic.name] = topic, self.create_publisher(topic.type, topic.name, topic.qos)

    def publisher_of(self, topic: Topic) -> Publisher:
        return self._outputs[topic.name][1]

    def is_read(self, topic: Topic) -> bool:
        return self.publisher_of(topic).get_subscription_count() > 0

    def send(self, topic: Topic, message: Any) -> None:
        self.vitals.messages[f"{topic.name} out"] += 1
        if topic.is_busy:
            self._shortcuts.publish(self.publisher_of(topic), message)
        else:
            self.publisher_of(topic).publish(message)

    def subscribe(self, topic: Topic, callback: Callable[[Any], None], raw: bool = False) -> Subscription:
        """Until the node is deactivated."""
        subscription = self.open_subscription(topic, callback, raw)
        self.while_active.callback(self.close_subscription, subscription)
        return subscription

    def open_subscription(self, topic: Topic, callback: Callable[[Any], None], raw: bool = False) -> Subscription:
        def guarded(message: Any) -> None:
            started_s = time.perf_counter()
            try:
                callback(message)
            except (AvkwsError, ValueError) as error:
                if self.vitals.is_news(complaint := f"ignoring {topic.name}: {error}"):
                    self.get_logger().error(complaint)
            self.vitals.messages[f"{topic.name} in"] += 1
            self.vitals.busy_s += time.perf_counter() - started_s

        # An Inlet mends a mismatch of QoS, so rclpy's warning that nothing will come would be wrong.
        events = SubscriptionEventCallbacks(use_default_callbacks=False)
        subscription = self.create_subscription(
            topic.type, topic.name, guarded, topic.qos, event_callbacks=events, raw=raw
        )
        if topic.is_busy and not raw:
            self._shortcuts.add(subscription)
        return subscription

    def close_subscription(self, subscription: Subscription) -> None:
        self._shortcuts.remove(subscription)
        self.destroy_subscription(subscription)

    def every(self, period_s: float, callback: Callable[[], None]) -> Timer:
        """Until the node is deactivated."""
        timer = self.create_timer(period_s, callback, clock=self._steady_clock)
        self.while_active.callback(self.destroy_timer, timer)
        return timer

    def is_connected(self) -> bool:
        """Whether what this node publishes now reaches every node of the graph that reads it."""
        for topic, publisher in self._outputs.values():
            if topic.readers:
                known = [reader.node_name for reader in self.get_subscriptions_info_by_topic(publisher.topic_name)]
                if not set(topic.readers) <= set(known) or publisher.get_subscription_count() < len(known):
                    return False
        return True

    def announce_when_connected(self, notice: str = "") -> None:
        def announce() -> None:
            if self.is_connected():
                self.send(topics.READY, String(data=self.role))
                timer.cancel()
                if notice:
                    self.get_logger().info(notice)

        self.advertise(topics.READY)
        timer = self.every(CONNECTION_CHECK_S, announce)

    def _activate(self) -> None:
        self.advertise(topics.DIAGNOSTICS)
        self.every(DIAGNOSTICS_S, self._diagnose)
        self.start()

    def _diagnose(self) -> None:
        status = self.vitals.status(self.get_fully_qualified_name().lstrip("/"), *self.health())
        self.publisher_of(topics.DIAGNOSTICS).publish(DiagnosticArray(header=header(self.now_ns()), status=[status]))

    def _attempt(self, step: Callable[[], None]) -> TransitionCallbackReturn:
        try:
            step()
        except Exception as error:  # rclpy would swallow it without a word
            self._failure = error
            self.while_active.close()
            if not self.setting("autostart"):
                self.get_logger().error(str(error))
            return TransitionCallbackReturn.FAILURE
        return TransitionCallbackReturn.SUCCESS
