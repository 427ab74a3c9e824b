"""A node that feeds sound or pictures to a stage of the core, and publishes the stage's events."""

from collections.abc import Callable, Iterable
from typing import Any

from avkws_msgs.msg import InputEnd

from avkws.events import CandidateBatch, SpeechActivity, SpotterEvent
from avkws.messages import nanoseconds
from avkws_ros import conversions, topics
from avkws_ros.graph_node import GraphNode
from avkws_ros.inlet import Inlet
from avkws_ros.topics import Topic


class StageNode(GraphNode):
    def emit(self, events: Iterable[SpotterEvent]) -> None:
        for event in events:
            if isinstance(event, CandidateBatch):
                self.send(topics.CANDIDATES, conversions.batch_message(event))
            elif not isinstance(event, SpeechActivity):
                self.send(topics.RESCORES, conversions.rescore_message(event))
            elif self.is_read(topics.SPEECH):
                self.send(topics.SPEECH, conversions.activity_message(event))

    def feed(
        self,
        source: Topic,
        push: Callable[[Any], Iterable[SpotterEvent]],
        flush: Callable[[], Iterable[SpotterEvent]],
    ) -> Inlet:
        """The end of a recording is announced on another topic, and may overtake its last messages."""
        received_ns: int | None = None
        end: InputEnd | None = None

        def flush_if_complete() -> None:
            nonlocal end
            if end is None:
                return
            expected, last = (
                (end.has_audio, end.last_audio) if source is topics.AUDIO else (end.has_image, end.last_image)
            )
            if not expected or received_ns == nanoseconds(last):
                end = None
                self.emit(flush())

        def on_message(message: Any) -> None:
            nonlocal received_ns
            received_ns = nanoseconds(message.header.stamp)
            self.emit(push(message))
            flush_if_complete()

        def on_end(message: InputEnd) -> None:
            nonlocal end
            end = message
            flush_if_complete()

        self.subscribe(topics.INPUT_END, on_end)
        (inlet := Inlet(self, source, on_message)).open()
        return inlet
