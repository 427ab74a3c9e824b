from dataclasses import replace
from typing import ClassVar

from avkws_msgs.msg import Keyword

from avkws_ros import topics
from avkws_ros.conversions import header
from avkws_ros.graph_node import GraphNode
from avkws_ros.optional import messages_of


class LiveSpeechNode(GraphNode):
    """Publishes each keyword as the speech of one ROS4HRI voice."""

    PARAMETERS: ClassVar = {"voice_id": "The voice under /humans/voices that the keywords are given to."}

    def prepare(self) -> None:
        self._messages = messages_of("hri_msgs")

    def start(self) -> None:
        voice_id = self.setting("voice_id")
        self._speech = replace(
            topics.KEYWORDS, name=f"/humans/voices/{voice_id}/speech", type=self._messages.LiveSpeech
        )
        tracked = replace(topics.VIEW_HINT, name="/humans/voices/tracked", type=self._messages.IdsList)
        self.advertise(self._speech, tracked)
        self.every(1.0, lambda: self.send(tracked, tracked.type(header=header(self.now_ns()), ids=[voice_id])))
        self.subscribe(topics.KEYWORDS, self._pass_on)
        self.announce_when_connected()

    def _pass_on(self, keyword: Keyword) -> None:
        words = keyword.keyword
        self.send(
            self._speech,
            self._speech.type(header=keyword.header, incremental=words, final=words, confidence=keyword.confidence),
        )
