from typing import ClassVar

from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Float64, String

from avkws.delay import Shedder
from avkws.errors import AvkwsError
from avkws.events import Hint, Sense, SpotterEvent
from avkws.messages import nanoseconds, video_frame_from
from avkws.units import SECOND
from avkws.vision.blind import BlindSpotter
from avkws.vision.hints import ADVICE
from avkws.vision.spotter import VisualSpotter
from avkws_ros import topics
from avkws_ros.conversions import faces_message
from avkws_ros.inlet import IMAGE_PARAMETER, image_topic
from avkws_ros.listening import MODEL_PARAMETERS
from avkws_ros.spotter_node import SpotterNode

MOST_FPS = 60


class VisualSpotterNode(SpotterNode):
    PARAMETERS: ClassVar = {
        **MODEL_PARAMETERS,
        **IMAGE_PARAMETER,
        "field_of_view_deg": "The camera's angle from left to right, for bearings.",
        "max_backlog_s": "Pictures are skipped while they have waited longer than this.",
    }

    def start(self) -> None:
        if not 1 <= (field_of_view_deg := self.setting("field_of_view_deg")) <= 179:
            raise AvkwsError(f"the parameter field_of_view_deg must be from 1 to 179, not {field_of_view_deg}")
        try:
            self._spotter: VisualSpotter | BlindSpotter = VisualSpotter(self.model, field_of_view_deg)
        except AvkwsError as error:
            self.get_logger().warning(f"{error}; spotting by sound alone")
            self._spotter = BlindSpotter()
        self._shedder = Shedder(self.duration_ns("max_backlog_s"))
        self._hint: Hint | None = None
        self._offset_ns: int | None = None
        self._has_pictures, self._reported_skips = False, 0
        self.advertise(topics.SPEECH, topics.FACES, topics.VIEW_HINT, topics.VIDEO_OFFSET)
        pictures = image_topic(self).holding(MOST_FPS * self.setting("max_backlog_s"))
        self.feed(pictures, self._push, self._spotter.flush)
        self.join_graph(Sense.VISUAL, self._spotter.rescore, self._spotter.listen_for)

    def health(self) -> tuple[str, dict[str, object]]:
        had_pictures, self._has_pictures = self._has_pictures, False
        skips, self._reported_skips = self._shedder.count - self._reported_skips, self._shedder.count
        if not had_pictures and self._hint is not Hint.NO_PICTURES:
            self._hint = Hint.NO_PICTURES
            self.send(topics.VIEW_HINT, String(data=self._hint.value))
        faces = self._spotter.view.faces if had_pictures else ()
        warning = "" if self._hint in (Hint.OK, Hint.NO_FACE, None) else ADVICE[self._hint]
        return "the processor cannot keep up, so pictures are skipped" if skips else warning, {
            "faces": len(faces),
            "face size (pixels between the eyes)": max((face.eye_pixels for face in faces), default=0.0),
            "skipped pictures": self._shedder.count,
            "video offset (ms)": "unknown" if self._offset_ns is None else self._offset_ns * 1000 // SECOND,
        }

    def _push(self, message: Image | CompressedImage) -> list[SpotterEvent]:
        self._has_pictures = True
        stamp_ns = nanoseconds(message.header.stamp)
        if self._shedder.sheds(stamp_ns, self.now_ns()) or not self._spotter.wants(stamp_ns):
            return []
        events, view = self._spotter.push(video_frame_from(message)), self._spotter.view
        if self.is_read(topics.FACES):
            self.send(topics.FACES, faces_message(view))
        if view.hint is not self._hint:
            self._hint = view.hint
            self.send(topics.VIEW_HINT, String(data=view.hint.value))
            self.get_logger().info(ADVICE[view.hint])
        if (offset_ns := self._spotter.offset_ns) is not None and offset_ns != self._offset_ns:
            self._offset_ns = offset_ns
            self.send(topics.VIDEO_OFFSET, Float64(data=offset_ns / SECOND))
        return events
