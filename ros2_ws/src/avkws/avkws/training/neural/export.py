"""Turns a streaming network into an ONNX graph for one call, with 8-bit weights."""

import tempfile
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic


def exported(network: torch.nn.Module, *inputs: torch.Tensor, length: Any = None) -> bytes:
    """`inputs` are one call's, and then the empty memory. `length` says how the first one's may vary."""
    names = ["step", *(f"memory_{number}" for number in range(1, len(inputs)))]
    traced = torch.export.export(network.eval(), inputs, dynamic_shapes=({1: length}, (None,) * (len(inputs) - 1)))
    program = torch.onnx.export(traced, input_names=names, opset_version=23, verbose=False)
    assert program is not None
    graph = program.model_proto
    # The exporter notes where in the source each part came from, which would publish this machine's paths.
    parts: tuple[Any, ...] = (
        graph,
        graph.graph,
        *graph.graph.node,
        *graph.graph.input,
        *graph.graph.output,
        *graph.graph.initializer,
    )
    for part in parts:
        del part.metadata_props[:]
    del graph.graph.value_info[:]
    with tempfile.TemporaryDirectory() as folder:
        full, small = Path(folder, "full.onnx"), Path(folder, "small.onnx")
        onnx.save(graph, full)
        # Without the reduced range, products overflow on x86 processors that lack VNNI.
        quantize_dynamic(full, small, ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
        return small.read_bytes()
