from typing import ClassVar

from avkws_msgs.msg import AudioChunk

from avkws.audio.endpoint import EndpointDetector
from avkws.events import SpeechActivity
from avkws.messages import audio_chunk_from
from avkws_ros import topics
from avkws_ros.stage_node import StageNode


class EndpointDetectorNode(StageNode):
    PARAMETERS: ClassVar = {
        "method": "gmm for the adaptive Gaussian mixture, or webrtc.",
        "hangover_s": "Speech counts as going on for this long after it was last heard.",
    }

    def start(self) -> None:
        self._detector = EndpointDetector(self.setting("method"), self.duration_ns("hangover_s"))
        self.advertise(topics.SPEECH)
        self._inlet = self.feed(topics.AUDIO, self._push, self._detector.flush)
        self._inlet.is_wanted = lambda: self.is_read(topics.SPEECH)  # the default model has no use for endpoints
        self.announce_when_connected()

    def _push(self, message: AudioChunk) -> list[SpeechActivity]:
        return self._detector.push(audio_chunk_from(message))
