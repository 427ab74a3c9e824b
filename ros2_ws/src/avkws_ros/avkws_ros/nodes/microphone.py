from typing import ClassVar

from avkws.sources.microphone import Microphone
from avkws_ros import topics
from avkws_ros.conversions import audio_message
from avkws_ros.source_node import SourceNode


class MicrophoneNode(SourceNode):
    PARAMETERS: ClassVar = {
        "device": "The microphone's number or part of its name. Empty for the system's default.",
        "channel": "The channel to use, from 0, or -1 to follow the one that hears best.",
        "frame_id": "The frame in the messages' headers.",
    }

    def start(self) -> None:
        self._microphone = Microphone(self.setting("device"), self.now_ns, self.warn, self.setting("channel"))
        frame_id = self.setting("frame_id")
        self.advertise(topics.AUDIO)
        self.pump(self._microphone.chunks(), lambda chunk: self.send(topics.AUDIO, audio_message(chunk, frame_id)))
        self.get_logger().info(f"listening to {self._microphone.name!r}")

    def health(self) -> tuple[str, dict[str, object]]:
        warning = "" if self.vitals.messages.total() else "the microphone gives no sound"
        return warning, {"device": self._microphone.name, "gaps": self._microphone.gaps}
