"""A node that publishes from a thread of its own, so that a busy executor never holds up its device."""

from collections.abc import Callable

from avkws.sources.pump import Items, Pump
from avkws_ros.graph_node import GraphNode


class SourceNode(GraphNode):
    _pump: Pump | None = None

    def pump[Item](self, items: Items[Item], deliver: Callable[[Item], None]) -> None:
        self._pump = Pump(items, deliver)
        self.while_active.callback(self._pump.stop)

    def check(self) -> None:
        if self._pump and self._pump.error:
            raise self._pump.error

    def warn(self, text: str) -> None:
        self.get_logger().warning(text)
