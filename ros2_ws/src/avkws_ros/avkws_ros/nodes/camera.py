from typing import ClassVar

from avkws.sources.camera import Camera, CameraMode
from avkws_ros import topics
from avkws_ros.conversions import image_message
from avkws_ros.source_node import SourceNode


class CameraNode(SourceNode):
    PARAMETERS: ClassVar = {
        "device": "The camera's number, path or part of its name, or a video file to stand in for it.",
        "frame_id": "The frame in the messages' headers.",
        "width": "The picture width to ask the camera for, in pixels.",
        "height": "The picture height to ask the camera for, in pixels.",
        "fps": "The frame rate to ask the camera for.",
    }

    def start(self) -> None:
        mode, frame_id = CameraMode(*map(self.setting, ("width", "height", "fps"))), self.setting("frame_id")
        self._camera = Camera(self.setting("device"), mode, self.now_ns, self.warn)
        self.advertise(topics.IMAGE)
        self.pump(self._camera.frames(), lambda frame: self.send(topics.IMAGE, image_message(frame, frame_id)))

    def health(self) -> tuple[str, dict[str, object]]:
        return "" if self.vitals.messages.total() else "the camera gives no pictures", {"gaps": self._camera.gaps}
