"""The landmark back ends, by name. Each is imported when it is wanted, since its library is large."""

from collections.abc import Callable

from avkws.vision.reader import Tracker


def _mediapipe() -> Tracker:
    from avkws.vision.mesh import MeshTracker

    return MeshTracker()


def _dlib() -> Tracker:
    from avkws.vision.face_finder import face_finder
    from avkws.vision.tracker import FaceTracker

    return FaceTracker(face_finder())


TRACKERS: dict[str, Callable[[], Tracker]] = {"mediapipe": _mediapipe, "dlib": _dlib}
