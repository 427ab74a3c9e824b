from avkws.vision.face_finder import face_finder
from avkws.vision.mouth import MouthCropper
from avkws.vision.tracker import FaceTracker


def mouths_in(pictures):
    tracker, cropper = FaceTracker(face_finder()), MouthCropper()
    return [cropper.push(picture, tracker.push(picture)) for picture in pictures]
