"""Hands messages straight to the nodes of this process, for as long as no other process reads their topic.

This is what rclcpp calls intra-process communication, which rclpy lacks.
"""

from collections import defaultdict, deque
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.publisher import Publisher
from rclpy.subscription import Subscription


class _Reader:
    def __init__(self, subscription: Subscription) -> None:
        self._callback = subscription.callback
        self.waiting: deque[Any] = deque(maxlen=subscription.qos_profile.depth)

    def take(self) -> None:
        if self.waiting:
            self._callback(self.waiting.popleft())


def _deliver(readers: list[_Reader]) -> None:
    for reader in readers:
        reader.take()


class Shortcuts:
    def __init__(self, schedule: Callable[[Callable[[], None]], object]) -> None:
        """`schedule` has the executor call something, and may be called from any thread."""
        self._schedule = schedule
        self._readers: dict[str, dict[Subscription, _Reader]] = defaultdict(dict)
        self._public: set[str] = set()

    def add(self, subscription: Subscription) -> None:
        self._readers[subscription.topic_name][subscription] = _Reader(subscription)

    def remove(self, subscription: Subscription) -> None:
        if reader := self._readers[subscription.topic_name].pop(subscription, None):
            reader.waiting.clear()

    def publish(self, publisher: Publisher, message: Any) -> None:
        name = publisher.topic_name
        matched, readers = publisher.get_subscription_count(), list(self._readers[name].values())
        if name in self._public or matched > len(readers):
            self._public.add(name)  # for good, or a later message could overtake those that are still in DDS
            publisher.publish(message)
            return
        for reader in readers:
            reader.waiting.append(message)
        self._schedule(partial(_deliver, readers))
