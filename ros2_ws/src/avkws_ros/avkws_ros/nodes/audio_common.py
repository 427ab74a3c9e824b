from dataclasses import replace
from typing import Any, ClassVar

from avkws.audio.channels import ChannelPicker
from avkws.errors import AvkwsError
from avkws.events import AudioChunk
from avkws.messages import audio_common_samples
from avkws.units import samples_to_ns
from avkws_ros import topics
from avkws_ros.conversions import audio_message
from avkws_ros.graph_node import GraphNode
from avkws_ros.inlet import Inlet
from avkws_ros.optional import messages_of


class AudioCommonNode(GraphNode):
    """Takes the sound of audio_common's audio_capture, in place of the microphone."""

    PARAMETERS: ClassVar = {"source": "The namespace in which audio_capture publishes audio and audio_info."}

    def prepare(self) -> None:
        self._messages = messages_of("audio_common_msgs")

    def start(self) -> None:
        self._info: Any = None
        self._picker, self._count = ChannelPicker(), 0
        data, info = (f"{self.setting('source').rstrip('/')}/{name}" for name in ("audio", "audio_info"))
        if self.resolve_topic_name(data) == self.resolve_topic_name(topics.AUDIO.name):
            raise AvkwsError(f"{data} is avkws's own topic: start audio_capture in a namespace, such as /audio")
        self.advertise(topics.AUDIO)
        Inlet(self, replace(topics.AUDIO, name=info, type=self._messages.AudioInfo), self._note_format).open()
        Inlet(self, replace(topics.AUDIO, name=data, type=self._messages.AudioData), self._convert).open()

    def health(self) -> tuple[str, dict[str, object]]:
        return "" if self._info else "waiting for audio_info, which audio_capture sends every 5 s", {}

    def _note_format(self, info: Any) -> None:
        self._info = info

    def _convert(self, message: Any) -> None:
        if self._info is None:
            return
        samples = self._picker.push(audio_common_samples(message.data, self._info), rate_hz := self._info.sample_rate)
        chunk = AudioChunk(self.now_ns() - samples_to_ns(len(samples), rate_hz), rate_hz, self._count, samples)
        self._count += len(samples)
        self.send(topics.AUDIO, audio_message(chunk, "microphone"))
