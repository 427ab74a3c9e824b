"""Whisper-tiny's encoder, changed to run on a stream, with heads for phone states and for words."""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from avkws.audio.encoder import EMBEDDING_SIZE, LEAD_FRAMES, MOST_STEPS, STEP_FRAMES
from avkws.audio.log_mel import BANDS
from avkws.training.neural.export import exported
from avkws.words.phones import STATE_COUNT

WIDTH, HEADS, LAYERS = 384, 6, 4
HEAD_SIZE = WIDTH // HEADS
# Whisper's positions are 20 ms apart. Past the first layers each pair is merged, which saves a third of the work.
FINE_LAYERS, MERGED_FRAMES = 1, 4
HISTORY_STEPS = 16  # the positions of one step see each other, and this many steps before
HEAD_REACH = 3  # the heads see this many merged positions, which makes DELAY_FRAMES
ENCODED_SIZE = HEAD_REACH * WIDTH


def merged(hidden: Tensor) -> Tensor:
    return hidden.unflatten(1, (-1, 2)).mean(2)


class Layer(nn.Module):
    def __init__(self, step: int) -> None:
        """`step` is how many positions come at a time."""
        super().__init__()
        self.step, self.history = step, step * HISTORY_STEPS
        self.attention_norm, self.feed_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.project, self.combine = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.expand, self.contract = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        # A stream has no absolute positions, so each head has a liking for each distance instead.
        self.distance_bias = nn.Parameter(torch.zeros(HEADS, self.history + 2 * step - 1))
        query, key = torch.arange(self.history)[:, None], torch.arange(-self.history, self.history)
        step_start = query // step * step
        distances = (key - query + self.history + step - 1).clamp(0, self.history + 2 * step - 2)
        self.distances = nn.Buffer(distances, persistent=False)
        self.unseen = nn.Buffer(
            1e4 * ((key < step_start - self.history) | (key >= step_start + step)), persistent=False
        )

    def queries_keys_values(self, hidden: Tensor) -> tuple[Tensor, ...]:
        return self.project(self.attention_norm(hidden)).split(WIDTH, 2)

    def finish(self, hidden: Tensor, attended: Tensor) -> Tensor:
        hidden = hidden + self.combine(attended)
        return hidden + self.contract(functional.gelu(self.expand(self.feed_norm(hidden))))

    def forward(self, hidden: Tensor, past_keys: Tensor, past_values: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        queries, keys, values = self.queries_keys_values(hidden)
        keys, values = torch.cat([past_keys, keys], 1), torch.cat([past_values, values], 1)
        bias = self.distance_bias[:, self.distances] - self.unseen
        if torch.compiler.is_exporting():
            # ONNX's own operator replaces a dozen small ones, but has no gradient.
            bias = bias[None, :, : queries.shape[1], : keys.shape[1]]
            attended = torch.onnx.ops.attention(queries, keys, values, bias, q_num_heads=HEADS, kv_num_heads=HEADS)[0]
        else:
            spans = queries.unflatten(1, (-1, self.history))
            attended = attend(attention_of(spans, self._in_spans(keys), bias), self._in_spans(values)).flatten(1, 2)
        return self.finish(hidden, attended), keys, values

    def _in_spans(self, keys: Tensor) -> Tensor:
        """Each span of the history's length, led by the one before."""
        spans = keys.unflatten(1, (-1, self.history))
        return torch.cat([spans[:, :-1], spans[:, 1:]], 2)


def attention_of(queries: Tensor, keys: Tensor, bias: Tensor | float = 0.0) -> Tensor:
    """Shape (..., HEADS, queries, keys), from two of shape (..., positions, WIDTH)."""
    return (_by_head(queries) * HEAD_SIZE**-0.5 @ _by_head(keys).mT + bias).softmax(-1)


def attend(attention: Tensor, values: Tensor) -> Tensor:
    return (attention @ _by_head(values)).transpose(-2, -3).flatten(-2)


def _by_head(rows: Tensor) -> Tensor:
    return rows.unflatten(-1, (HEADS, HEAD_SIZE)).transpose(-2, -3)


def _threes(rows: Tensor, stride: int = 1) -> Tensor:
    """Each row beside the next two."""
    return torch.cat([rows[:, :-2:stride], rows[:, 1:-1:stride], rows[:, 2::stride]], 2)


class Network(nn.Module):
    def __init__(self, word_count: int) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(3 * BANDS, WIDTH), nn.Linear(3 * WIDTH, WIDTH)
        self.offset = nn.Parameter(torch.zeros(WIDTH))
        self.layers = nn.ModuleList(
            Layer(STEP_FRAMES // (2 if n < FINE_LAYERS else MERGED_FRAMES)) for n in range(LAYERS)
        )
        self.norm = nn.LayerNorm(WIDTH)
        outputs = MERGED_FRAMES * (STATE_COUNT + 1 + word_count)
        self.head = nn.Sequential(nn.Linear(ENCODED_SIZE, WIDTH), nn.GELU(), nn.Linear(WIDTH, outputs))
        self.embedding = nn.Linear(ENCODED_SIZE, EMBEDDING_SIZE)

    def empty_memory(self, batch: int) -> list[Tensor]:
        histories = [layer.history for layer in cast(list[Layer], self.layers) for _ in ("keys", "values")]
        return [self.offset.new_zeros(batch, rows, WIDTH) for rows in (*histories, HEAD_REACH - 1)]

    def exported(self) -> bytes:
        mels = torch.zeros(1, LEAD_FRAMES + MOST_STEPS * STEP_FRAMES, BANDS)
        steps = torch.export.Dim("steps", min=1, max=MOST_STEPS)
        return exported(self, mels, *self.empty_memory(1), length=STEP_FRAMES * steps + LEAD_FRAMES)

    def convolve(self, mels: Tensor) -> Tensor:
        """The two convolutions, as matrix products, which are quicker and can be quantised."""
        return functional.gelu(self.second(_threes(functional.gelu(self.first(_threes(mels))), stride=2)))

    def encode(self, mels: Tensor, *memory: Tensor) -> tuple[Tensor, ...]:
        """Shape (batch, frames / MERGED_FRAMES, ENCODED_SIZE) from (batch, 3 + frames, BANDS), and the longer memory.

        The frames are a multiple of HISTORY_STEPS steps, except in the exported network.
        """
        hidden, remembered = self.convolve(mels) + self.offset, []
        for number, layer in enumerate(self.layers):
            hidden, *keys_and_values = layer(hidden, *memory[2 * number : 2 * number + 2])
            hidden = merged(hidden) if number + 1 == FINE_LAYERS else hidden
            remembered += keys_and_values
        recent = torch.cat([memory[-1], self.norm(hidden)], 1)
        return _threes(recent), *remembered, recent

    def states_and_words(self, encoded: Tensor) -> tuple[Tensor, Tensor]:
        """Log-probabilities for each frame."""
        logits = self.head(encoded).unflatten(2, (MERGED_FRAMES, -1)).flatten(1, 2)
        states, words = logits.tensor_split([STATE_COUNT], 2)
        return states.log_softmax(2), words.log_softmax(2)

    def forward(self, mels: Tensor, *memory: Tensor) -> tuple[Tensor, ...]:
        """Shape (batch, frames, columns), and the longer memory."""
        encoded, *remembered = self.encode(mels, *memory)
        states, words = self.states_and_words(encoded)
        embeddings = self.embedding(encoded)[:, :, None].expand(-1, -1, MERGED_FRAMES, -1).flatten(1, 2)
        return torch.cat([states, embeddings, words], 2), *remembered
