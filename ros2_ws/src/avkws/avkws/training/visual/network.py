"""A small streaming network over the mouth's pixels and landmarks. It sees a third of a second at a time."""

import torch
from torch import Tensor, nn

from avkws.training.neural.export import exported
from avkws.vision.lip_network import DELAY_PICTURES, GEOMETRY_SIZE, PICTURE_FRAMES, SEEN_SHAPE, STORED_SHAPE
from avkws.words.phones import STATE_COUNT

CHANNELS, FEATURES, HIDDEN = 16, 96, 192
PAST_PICTURES = 5
TAPS = (PAST_PICTURES + DELAY_PICTURES) // 2 + 1  # of each of the two layers over time
FACE_MEMORY = 1 - 1 / 40  # the running mean is the face, and what remains is its movement
DROPOUT, BLIND_SHARE = 0.15, 0.3
_PIXELS = SEEN_SHAPE[0] * SEEN_SHAPE[1]


def _convolution(inputs: int, outputs: int, size: int, stride: int) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()]


def _running_mean(values: Tensor, earlier_mean: Tensor, earlier_weight: Tensor) -> tuple[Tensor, Tensor]:
    """Over axis 1, and the weight behind the last."""
    ages = torch.arange(values.shape[1], device=values.device)
    shares = (FACE_MEMORY ** (ages[:, None] - ages).clamp(min=0)).tril()
    carried = earlier_weight * FACE_MEMORY ** (ages[:, None] + 1)
    weights = carried + shares.sum(1, keepdim=True)
    return (carried * earlier_mean + shares @ values) / weights, weights[:, -1:]


class _OverTime(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.dropout, self.mix, self.norm = (
            nn.Dropout(DROPOUT),
            nn.Linear(TAPS * inputs, HIDDEN),
            nn.BatchNorm1d(HIDDEN),
        )

    def forward(self, values: Tensor, past: Tensor) -> tuple[Tensor, Tensor]:
        known = torch.cat([past, self.dropout(values)], 1)
        mixed = self.mix(torch.cat([known[:, tap : tap + values.shape[1]] for tap in range(TAPS)], 2))
        return nn.functional.gelu(self.norm(mixed.mT).mT), known[:, 1 - TAPS :]


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pixels = nn.Sequential(
            *_convolution(3, CHANNELS, 5, 2),
            *_convolution(CHANNELS, 2 * CHANNELS, 3, 2),
            *_convolution(2 * CHANNELS, 2 * CHANNELS, 3, 1),
            *_convolution(2 * CHANNELS, 4 * CHANNELS, 3, 2),
            nn.Flatten(),
            nn.Dropout(DROPOUT),
            nn.Linear(4 * CHANNELS * _PIXELS // 64, FEATURES),
        )
        self.geometry = nn.Sequential(nn.Linear(3 * GEOMETRY_SIZE, 128), nn.GELU(), nn.Linear(128, FEATURES))
        self.first, self.second = _OverTime(2 * FEATURES), _OverTime(HIDDEN)
        self.states = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(HIDDEN, PICTURE_FRAMES * STATE_COUNT))
        axes = (
            torch.linspace(-1, 1, seen) * 1.1 * (seen - 1) / stored
            for seen, stored in zip(SEEN_SHAPE[::-1], STORED_SHAPE[::-1], strict=True)
        )
        self.middle = nn.Buffer(torch.stack(torch.meshgrid(*axes, indexing="xy"), 2))  # of the stored crop

    def empty_memory(self, batch: int) -> list[Tensor]:
        size = _PIXELS + GEOMETRY_SIZE + 1
        shapes = [(1, 1), (1, size), (1, size), (1, FEATURES), (TAPS - 1, 2 * FEATURES), (TAPS - 1, HIDDEN)]
        return [self.middle.new_zeros(batch, *shape) for shape in shapes]

    def exported(self) -> bytes:
        row = torch.zeros(1, 1, STORED_SHAPE[0] * STORED_SHAPE[1] + GEOMETRY_SIZE)
        return exported(self, row, *self.empty_memory(1))

    def forward(self, rows: Tensor, *memory: Tensor) -> tuple[Tensor, ...]:
        """For rows as `appearance` gives them."""
        stored, lips = rows.tensor_split([-GEOMETRY_SIZE], 2)
        crops = nn.functional.grid_sample(stored.unflatten(2, STORED_SHAPE), self.middle[None], align_corners=False)
        return self.encode(crops, lips, *memory)

    def encode(self, crops: Tensor, lips: Tensor, *memory: Tensor) -> tuple[Tensor, ...]:
        """Shape (batch, pictures, HIDDEN), which describes the time DELAY_PICTURES before, and the next memory."""
        weight, mean, previous, feature_mean, first_past, second_past = memory
        pixels = crops.flatten(2)
        plain = pixels - pixels.mean(2, keepdim=True)
        seen = torch.cat([pixels, lips, plain.square().mean(2, keepdim=True)], 2)
        means, next_weight = _running_mean(seen, mean, weight)
        before = torch.cat([torch.where(weight > 0, previous, seen[:, :1]), seen[:, :-1]], 1)
        moved, moving = ((seen - other).split([_PIXELS, GEOMETRY_SIZE, 1], 2) for other in (means, before))
        planes = torch.stack([plain, 2 * moved[0], 3 * moving[0]], 3) / (means[..., -1:, None] + 1e-4).sqrt()
        planes = planes.view(-1, *SEEN_SHAPE, 3).permute(0, 3, 1, 2)  # with channels last in memory, which is quicker
        points = lips.unflatten(2, (-1, 2))
        shape = self.geometry(
            torch.cat([3 * (points - points.mean(2, True)).flatten(2), 25 * moved[1], 40 * moving[1]], 2)
        )
        if self.training:  # the landmarks are easier to learn from, and would crowd the pixels out
            shape = shape * (torch.rand_like(weight) > BLIND_SHARE)
        features = self.pixels(planes).view(shape.shape) + shape
        feature_means, _ = _running_mean(features, feature_mean, weight)
        hidden, first_past = self.first(torch.cat([features, features - feature_means], 2), first_past)
        hidden, second_past = self.second(hidden, second_past)
        return hidden, next_weight, means[:, -1:], seen[:, -1:], feature_means[:, -1:], first_past, second_past
