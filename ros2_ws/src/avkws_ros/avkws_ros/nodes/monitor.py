from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar

from avkws_msgs.msg import RejectedCandidate
from sensor_msgs.msg import CompressedImage, Image

from avkws.display.overlay import KEPT, drawn
from avkws.display.trace import Trace
from avkws.errors import AvkwsError
from avkws.events import Decision, Rejection, VideoFrame
from avkws.messages import audio_chunk_from, video_frame_from
from avkws_ros import conversions, topics
from avkws_ros.graph_node import GraphNode
from avkws_ros.inlet import CHECK_S, IMAGE_PARAMETER, Inlet, image_topic

DRAW_S = 0.1


class MonitorNode(GraphNode):
    """Draws the debug image. While nobody looks at that, it reads nothing."""

    PARAMETERS: ClassVar = IMAGE_PARAMETER

    def start(self) -> None:
        self._trace, self._is_watched = Trace(KEPT), False
        self._image: Image | CompressedImage | None = None
        self.advertise(topics.DEBUG_IMAGE)
        readers = [
            (topics.AUDIO, audio_chunk_from),
            (topics.SPEECH, conversions.activity_from),
            (topics.FACES, conversions.view_from),
            (topics.KEYWORDS, conversions.decision_from),
            (topics.REJECTED, _rejected_from),
        ]
        self._inlets = [Inlet(self, image_topic(self), self._keep, polls=False)]
        self._inlets += [Inlet(self, topic, self._noting(read), polls=False) for topic, read in readers]
        self.every(CHECK_S, self._follow_watchers)
        self._drawing = self.every(DRAW_S, self._draw)
        self._drawing.cancel()

    def _noting(self, read: Callable[[Any], Any]) -> Callable[[Any], None]:
        return lambda message: self._trace.note(read(message))

    def _keep(self, message: Image | CompressedImage) -> None:
        self._image = message

    def _follow_watchers(self) -> None:
        was_watched, self._is_watched = self._is_watched, self.is_read(topics.DEBUG_IMAGE)
        if self._is_watched != was_watched:
            self._trace, self._image = Trace(KEPT), None
            (self._drawing.reset if self._is_watched else self._drawing.cancel)()
        for inlet in self._inlets:
            (inlet.follow if self._is_watched else inlet.close)()

    def _draw(self) -> None:
        frame = None
        with suppress(AvkwsError):  # the visual spotter reports it
            frame = video_frame_from(self._image) if self._image else None
        now_ns = self._trace.levels_db[-1][0] if self._trace.levels_db else self.now_ns()
        picture = VideoFrame(self.now_ns(), drawn(self._trace, frame, now_ns))
        self.send(topics.DEBUG_IMAGE, conversions.image_message(picture, ""))


def _rejected_from(message: RejectedCandidate) -> Decision:
    return conversions.decision_from(message.candidate, Rejection(message.reason))
