"""Runs a streaming ONNX network, whose inputs after the first are what it remembers, as its later outputs give them."""

import numpy as np
import onnxruntime

from avkws.units import Floats


def session_of(onnx: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # a pool would spin between steps
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(onnx, options, ["CPUExecutionProvider"])


class Steps:
    def __init__(self, session: onnxruntime.InferenceSession) -> None:
        self._session = session
        self._input, *memory = session.get_inputs()
        self._memory = {item.name: np.zeros(item.shape, np.float32) for item in memory}

    @property
    def last_memory(self) -> Floats:
        return next(reversed(self._memory.values()))[0]

    def take(self, values: Floats) -> Floats:
        """Neither they nor the result have a batch axis."""
        output, *memory = self._session.run(None, {self._input.name: values[None], **self._memory})
        self._memory = dict(zip(self._memory, memory, strict=True))
        return output[0]
