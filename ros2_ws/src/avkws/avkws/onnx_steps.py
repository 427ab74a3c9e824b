"""Runs a streaming ONNX network. Its inputs after the first are its memory: the last rows of its later outputs."""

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
        step, *memory = session.get_inputs()
        self._step_name, self._output_names = step.name, [output.name for output in session.get_outputs()]
        self._kept_rows = {item.name: item.shape[1] for item in memory}
        self._memory = {item.name: np.zeros(item.shape, np.float32) for item in memory}

    @property
    def last_memory(self) -> Floats:
        return next(reversed(self._memory.values()))[0]

    def take(self, values: Floats) -> Floats:
        """Neither they nor the result have a batch axis."""
        output, *memory = self._session.run(self._output_names, {self._step_name: values[None], **self._memory})
        # Cutting here makes a view, where the network would copy.
        for (name, rows), extended in zip(self._kept_rows.items(), memory, strict=True):
            self._memory[name] = extended[:, -rows:]
        return output[0]
