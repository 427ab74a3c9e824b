"""Starts the network from Whisper-tiny's weights."""

from typing import cast

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor

from avkws.training.neural.network import FINE_LAYERS, WIDTH, Layer, Network, attend, attention_of, merged

WHISPER = "openai/whisper-tiny"
QUERY_SHARE = 0.3  # the distance bias takes over most of what the queries did, which was to find a position
_LAYER_NAMES = {
    "attention_norm": "self_attn_layer_norm",
    "combine": "self_attn.out_proj",
    "feed_norm": "final_layer_norm",
    "expand": "fc1",
    "contract": "fc2",
}


@torch.no_grad()
def start_from_whisper(network: Network, mels: Tensor) -> None:
    """`mels` are examples, on which to see how far each of Whisper's heads looks."""
    stored = load_file(hf_hub_download(WHISPER, "model.safetensors"), str(mels.device))
    weights = {name.removeprefix("model.encoder."): value.float() for name, value in stored.items()}

    def copy(module: torch.nn.Module, name: str) -> None:
        weight = weights[f"{name}.weight"]
        flat = weight.transpose(1, 2).flatten(1) if weight.ndim == 3 else weight
        module.load_state_dict({"weight": flat, "bias": weights[f"{name}.bias"]})

    for module, name in ((network.first, "conv1"), (network.second, "conv2"), (network.norm, "layer_norm")):
        copy(module, name)
    hidden = network.convolve(mels)
    positions = weights["embed_positions.weight"][: hidden.shape[1]]
    network.offset.copy_(positions.mean(0))
    hidden += positions
    for number, layer in enumerate(cast(list[Layer], network.layers)):
        for ours, theirs in _LAYER_NAMES.items():
            copy(getattr(layer, ours), f"layers.{number}.{theirs}")
        parts = [f"layers.{number}.self_attn.{part}_proj" for part in "qkv"]
        layer.project.weight.copy_(torch.cat([weights[f"{part}.weight"] for part in parts]))
        layer.project.bias.copy_(torch.cat([weights.get(f"{part}.bias", mels.new_zeros(WIDTH)) for part in parts]))
        queries, keys, values = layer.queries_keys_values(hidden)
        attention = attention_of(queries, keys)
        distances = range(1 - layer.history - layer.step, layer.step)
        by_distance = [attention.diagonal(distance, 2, 3).mean((0, 2)) for distance in distances]
        bias = (torch.stack(by_distance, 1) + 1e-5).log()
        layer.distance_bias.copy_(bias - bias.mean(1, keepdim=True))
        hidden = layer.finish(hidden, attend(attention, values))
        for part in (layer.project.weight, layer.project.bias):
            part[:WIDTH] *= QUERY_SHARE
        hidden = merged(hidden) if number + 1 == FINE_LAYERS else hidden
