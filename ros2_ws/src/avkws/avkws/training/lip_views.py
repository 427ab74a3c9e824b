"""A recording's mouths: as they are, or as another camera might have shown them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from avkws.events import Sense
from avkws.frames import Frames, join
from avkws.sources.media import MediaFile
from avkws.three_streams.mouth_shape import observe_mouth
from avkws.training.alignment import Utterance
from avkws.training.cache import Arrays, FeatureCache
from avkws.training.examples import nearest_rows
from avkws.training.sound_views import rng_for
from avkws.units import MILLISECOND, Integers
from avkws.vision.descriptor import RawDescriptor, Whitening
from avkws.vision.face_finder import face_finder
from avkws.vision.mouth import CROP_HEIGHT, CROP_WIDTH, Mouth, MouthCropper, at_resolution
from avkws.vision.stlf import TextonCoder
from avkws.vision.tracker import FaceTracker

MAX_TILT_DEGREES, MAX_ZOOM, MAX_SHIFT_PIXELS = 5, 0.15, 4
COVERAGE_SLACK_NS = 100 * MILLISECOND


@dataclass(frozen=True)
class LipView:
    utterance: Utterance
    landmarks: Frames  # (pictures, 68, 2), NaN where there is no face
    variation: int | None = None  # seeds a random mirroring, tilt, zoom and shift
    mouth_width: int = CROP_WIDTH  # the resolution that the crop is lowered to

    def mouths(self) -> list[Mouth]:
        cropper, pictures = MouthCropper(), MediaFile(self.utterance.recording.media).pictures()
        tracked = zip(pictures, self.landmarks.values.astype(float), strict=True)
        mouths = [cropper.push(picture, marks) for picture, marks in tracked if np.isfinite(marks).all()]
        if self.variation is not None:
            mouths = _vary(mouths, rng_for(self.utterance.recording, self.variation))
        return [at_resolution(mouth, self.mouth_width) for mouth in mouths]

    def mouth_shapes(self) -> Frames:
        tracked = zip(self.landmarks.stamps_ns, self.landmarks.values.astype(float), strict=True)
        return join(*(observe_mouth(stamp_ns, marks) for stamp_ns, marks in tracked if np.isfinite(marks).all()))

    def states_at(self, frames: Frames) -> Integers:
        """The sub-word state that was being spoken in each frame."""
        return self.utterance.unit_states[nearest_rows(self.utterance.stamps_ns, frames.stamps_ns)]

    def raw_descriptors(self, coder: TextonCoder) -> Frames:
        descriptor = RawDescriptor(coder)
        return join(*map(descriptor.push, self.mouths()))

    def descriptors(self, coder: TextonCoder, whitening: Whitening, model_key: str, cache: FeatureCache) -> Frames:
        def compute() -> Arrays:
            return vars(self.raw_descriptors(coder).mapped(lambda raw: whitening.apply(raw).astype(np.float16)))

        key = ("descriptors", self.utterance.recording.media, self.variation, self.mouth_width, model_key)
        return Frames(**cache.get("faces", key, compute))


def track(utterance: Utterance, cache: FeatureCache) -> LipView | None:
    """None unless a face is in view from the first word to the last."""
    media = MediaFile(utterance.recording.media)
    if Sense.VISUAL not in media.senses or not utterance.tokens:
        return None

    def compute() -> Arrays:
        tracker, no_face = FaceTracker(face_finder()), np.full((68, 2), np.nan)
        found = [(picture.stamp_ns, tracker.push(picture)) for picture in media.pictures()]
        landmarks = np.array([no_face if marks is None else marks for _, marks in found], np.float32)
        return {"stamps_ns": np.array([stamp_ns for stamp_ns, _ in found]), "values": landmarks.reshape(-1, 68, 2)}

    tracked = Frames(**cache.get("faces", ("landmarks", media.path), compute))
    start_ns, end_ns = utterance.span_ns(utterance.tokens[0])[0], utterance.span_ns(utterance.tokens[-1])[1]
    spoken = tracked.between(start_ns, end_ns)
    if len(spoken) < 4 or np.isnan(spoken.values).any():
        return None
    covered = spoken.start_ns - start_ns < COVERAGE_SLACK_NS and end_ns - spoken.stamps_ns[-1] < COVERAGE_SLACK_NS
    return LipView(utterance, tracked) if covered else None


def _vary(mouths: Iterable[Mouth], rng: np.random.Generator) -> list[Mouth]:
    size, centre = (CROP_WIDTH, CROP_HEIGHT), (CROP_WIDTH / 2, CROP_HEIGHT / 2)
    tilt, zoom, *shift = rng.uniform(-1, 1, 4) * (MAX_TILT_DEGREES, MAX_ZOOM, MAX_SHIFT_PIXELS, MAX_SHIFT_PIXELS)
    transform = cv2.getRotationMatrix2D(centre, tilt, 1 + zoom) + np.column_stack([np.zeros((2, 2)), shift])
    direction = rng.choice([-1, 1])

    def moved(mouth: Mouth) -> Mouth:
        crop = cv2.warpAffine(mouth.crop[:, ::direction], transform, size, borderMode=cv2.BORDER_REFLECT)
        return replace(mouth, crop=np.asarray(crop, np.uint8))

    return [moved(mouth) for mouth in mouths]
