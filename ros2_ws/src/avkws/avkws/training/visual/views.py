"""Makes many faces, cameras and ways of speaking out of a few."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from avkws.training.visual.faces import Face
from avkws.vision.lip_network import DELAY_PICTURES, GEOMETRY_SIZE, PICTURE_FRAMES, SEEN_SHAPE, STORED_SHAPE

PICTURES = 48
SPEAKER_EVENING = 0.6  # a speaker with half the clips has each drawn 2 ** this times as often
SLOW_CAMERA_SHARE, OTHER_FACE_SHARE, HIDDEN_PATCH_SHARE = 0.15, 0.6, 0.3
# In the sentences only four words ever follow a pause, but any command does. So some views are of words alone.
LONE_SHARE, LONE_PICTURES = 0.5, 24
_MIRRORED = [6, 5, 4, 3, 2, 1, 0, 11, 10, 9, 8, 7, 16, 15, 14, 13, 12, 19, 18, 17]


class Batch(NamedTuple):
    crops: Tensor  # (batch, PICTURES, *SEEN_SHAPE)
    lips: Tensor  # (batch, PICTURES, GEOMETRY_SIZE)
    states: Tensor  # (batch, PICTURES * PICTURE_FRAMES), DELAY_PICTURES earlier


class Views:
    def __init__(self, faces: Sequence[Face], middle: Tensor) -> None:
        """`middle` is where in a stored crop the network looks, on the device that is to do the work."""
        self._middle = middle
        self._rows = self._put(np.concatenate([face.pictures for face in faces]))
        self._states = self._put(np.concatenate([face.states for face in faces]))
        self._lengths = self._put(np.array([len(face.pictures) for face in faces]))
        self._firsts = self._lengths.cumsum(0) - self._lengths
        self._edges = self._put(np.concatenate([face.edges for face in faces]) / PICTURE_FRAMES).float()
        self._word_counts = self._put(np.array([len(face.edges) for face in faces]))
        self._first_words = self._word_counts.cumsum(0) - self._word_counts
        clips = Counter(face.recording.speaker for face in faces)
        weights = np.cumsum([clips[face.recording.speaker] ** -SPEAKER_EVENING for face in faces])
        self._shares = self._put(weights[:-1] / weights[-1]).float()
        self._means = self._put(
            np.stack([face.pictures[:, :-GEOMETRY_SIZE].mean(axis=0, dtype="f4") for face in faces])
        )
        self._one_of_each = self._put(np.array([*{face.recording.speaker: n for n, face in enumerate(faces)}.values()]))
        self._mirrored, self._mirror = self._put(np.array(_MIRRORED)), self._put(np.array([-1, 1], np.float32))

    def draw(self, count: int) -> Batch:
        clips = torch.searchsorted(self._shares, self._uniform(0, 1, count))
        rows, states = self._timed(clips)
        stored, lips = rows.tensor_split([-GEOMETRY_SIZE], 2)
        others = self._one_of_each[torch.randint(len(self._one_of_each), (count,), device=clips.device)]
        likeness = (self._uniform(0, 1, count, 1) < OTHER_FACE_SHARE) * self._uniform(0.3, 1, count, 1)
        stored = stored + ((self._means[others] - self._means[clips]) * likeness)[:, None]
        crops, points = self._posed(stored.unflatten(2, STORED_SHAPE), lips.unflatten(2, (-1, 2)))
        return Batch(self._filmed(crops), self._reshaped(points).flatten(2), states)

    def _timed(self, clips: Tensor) -> tuple[Tensor, Tensor]:
        """At another speaking rate, and now and then at half the frame rate. A clip loops."""
        count, firsts, lengths = len(clips), self._firsts[clips, None], self._lengths[clips, None]
        pictures, middle = torch.arange(PICTURES, device=clips.device), (PICTURE_FRAMES - 1) / 2
        frames = torch.arange(PICTURES * PICTURE_FRAMES, device=clips.device) - DELAY_PICTURES * PICTURE_FRAMES
        moments = torch.cat([pictures, (frames - middle) / PICTURE_FRAMES])
        times, rests = (both.tensor_split([PICTURES], 1) for both in self._times(clips, moments))
        period = 1 + (self._uniform(0, 1, count, 1) < SLOW_CAMERA_SHARE)
        earlier = (times[0] / period).floor().long() * period
        pair = (self._rows[firsts + picture % lengths].float() for picture in (earlier, earlier + period))
        rows = torch.lerp(next(pair), next(pair), ((times[0] - earlier) / period)[..., None])
        said = (PICTURE_FRAMES * times[1] + middle).round().long() % (PICTURE_FRAMES * lengths)
        states = self._states[PICTURE_FRAMES * firsts + said] * (rests[1] == 0)
        return torch.lerp(rows, self._rows[firsts].float(), rests[0][..., None]), states

    def _times(self, clips: Tensor, moments: Tensor) -> tuple[Tensor, Tensor]:
        """The clip's picture at each moment of a view, and how far that has faded to the face at rest."""
        count, slots = len(clips), (moments // LONE_PICTURES).long().clamp(min=0)
        flowing = self._lengths[clips, None] * self._uniform(0, 1, count, 1)
        flowing = flowing + 2 ** self._uniform(-0.6, 0.3, count, 1) * moments
        chances, slowness, shifts, fades = self._uniform(0, 1, 4, count, PICTURES // LONE_PICTURES)[..., slots]
        words = self._first_words[clips, None] + (chances * self._word_counts[clips, None]).long()
        first, end = self._edges[words].unbind(2)
        rate = torch.maximum(2 ** (-1.2 * slowness), (end - first) / (LONE_PICTURES - 7))
        unbounded = (first + end - 1) / 2 + rate * (moments - (slots + 0.45 + 0.1 * shifts) * LONE_PICTURES)
        alone = unbounded.clamp(first - 0.5, end - 0.5)
        rests = ((unbounded - alone).abs() / rate / (2 + 3 * fades)).clamp(max=1)
        is_lone = self._uniform(0, 1, count, 1) < LONE_SHARE
        return torch.where(is_lone, alone, flowing), is_lone * rests

    def _posed(self, stored: Tensor, points: Tensor) -> tuple[Tensor, Tensor]:
        """Mirrored, turned, scaled, warped and shaken."""
        count = len(stored)
        is_mirrored = self._uniform(0, 1, count, 1, 1, 1) < 0.5
        stored = torch.where(is_mirrored, stored.flip(3), stored)
        points = torch.where(is_mirrored, points[:, :, self._mirrored] * self._mirror, points)
        same = torch.eye(2, device=stored.device)
        turn = self._normal(0.09, count, 1, 1, 1).exp() * (same + self._normal(0.07, count, 1, 2, 2))
        warp = self._smooth(0.04, count, 2, 4, 5).permute(0, 2, 3, 1)
        drift = self._normal(0.002, count, PICTURES, 2).cumsum(1) + self._normal(0.005, count, PICTURES, 2)
        grids = (self._middle @ turn.mT + warp)[:, None] + (self._normal(0.06, count, 1, 2) + drift)[:, :, None, None]
        crops = functional.grid_sample(stored.flatten(0, 1)[:, None], grids.flatten(0, 1), "bilinear", "border", False)
        return crops.view(count, PICTURES, *SEEN_SHAPE), points @ (2 * same - turn).mT

    def _reshaped(self, points: Tensor) -> Tensor:
        """Other lips, which move more or less, and are tracked less well."""
        count, rest = len(points), points.mean(1, keepdim=True)
        movement = (points - rest) * self._normal(0.25, count, 1, 1, 2).exp()
        shake = torch.randn_like(points) * self._uniform(0, 0.004, count, 1, 1, 1)
        return rest + 0.012 * torch.randn_like(rest) + movement + shake

    def _filmed(self, crops: Tensor) -> Tensor:
        """In other light, through another lens, and with a patch hidden."""
        count = len(crops)
        light = (self._smooth(0.12, count, 1, 3, 4) + self._smooth(0.03, count, 1, 10, 12)).exp()
        crops = crops.clamp(0.01, 1) ** self._normal(0.35, count, 1, 1, 1).exp() * light
        blurred = functional.avg_pool2d(crops, 3, 1, 1, count_include_pad=False)
        crops = torch.lerp(crops, blurred, self._uniform(-0.7, 1, count, 1, 1, 1))
        crops += torch.randn_like(crops) * (self._uniform(0, 0.1, count, 1, 1, 1) * crops.std((1, 2, 3), keepdim=True))
        distances = (self._middle - self._uniform(-0.8, 0.8, count, 1, 1, 1, 2)).abs().amax(4)
        reach = self._uniform(0.13, 0.35, count, 1, 1, 1) * (self._uniform(0, 1, count, 1, 1, 1) < HIDDEN_PATCH_SHARE)
        return torch.where(distances < reach, crops.mean(1, keepdim=True), crops)

    def _smooth(self, spread: float, *shape: int) -> Tensor:
        return functional.interpolate(self._normal(spread, *shape), SEEN_SHAPE, mode="bicubic")

    def _uniform(self, lowest: float, highest: float, *shape: int) -> Tensor:
        return self._middle.new_empty(shape).uniform_(lowest, highest)

    def _normal(self, spread: float, *shape: int) -> Tensor:
        return self._middle.new_empty(shape).normal_(0, spread)

    def _put(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).to(self._middle.device)
