from typing import ClassVar

from avkws_msgs.msg import AudioChunk

from avkws.audio.health import SoundHealth
from avkws.audio.spotter import AudioSpotter
from avkws.events import Modality, Sense, SpotterEvent
from avkws.messages import audio_chunk_from
from avkws_ros import topics
from avkws_ros.conversions import activity_from
from avkws_ros.listening import MAX_WAIT_PARAMETER, MODEL_PARAMETERS
from avkws_ros.spotter_node import SpotterNode


class AudioSpotterNode(SpotterNode):
    PARAMETERS: ClassVar = {
        **MODEL_PARAMETERS,
        **MAX_WAIT_PARAMETER,
        "pre_roll_s": "The search starts this long before speech is noticed.",
    }

    def start(self) -> None:
        spotter = AudioSpotter(
            self.model, Modality.BOTH, self.duration_ns("pre_roll_s"), self.duration_ns("max_wait_s")
        )
        self._spotter, self._sound, self._speech = spotter, SoundHealth(), None
        self.feed(topics.AUDIO, self._push, spotter.flush)
        if spotter.is_gated:
            self._speech = self.subscribe(
                topics.SPEECH, lambda message: self.emit(spotter.note(activity_from(message)))
            )
        self.join_graph(Sense.AUDIO, spotter.rescore, spotter.listen_for)

    def is_connected(self) -> bool:
        return super().is_connected() and (not self._speech or self._speech.get_publisher_count() >= len(Sense))

    def health(self) -> tuple[str, dict[str, object]]:
        sound, self._sound = self._sound, SoundHealth()
        return sound.complaint, {
            "level (dBFS)": sound.level_db,
            "clipped (%)": 100 * sound.clipped_share,
            "gaps": self._spotter.gaps,
        }

    def _push(self, message: AudioChunk) -> list[SpotterEvent]:
        self._sound.push(chunk := audio_chunk_from(message))
        return self._spotter.push(chunk)
