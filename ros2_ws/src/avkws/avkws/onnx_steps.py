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
    """Two sets of outputs take turns, each as the other's memory, so that no step allocates or converts them."""

    def __init__(self, session: onnxruntime.InferenceSession) -> None:
        self._session = session
        self._values = np.zeros(session.get_inputs()[0].shape, np.float32)
        self._last, self._next = _Outputs(session), _Outputs(session)
        self._last.bind_inputs(session, [self._values, *self._next.memory])
        self._next.bind_inputs(session, [self._values, *self._last.memory])

    @property
    def last_memory(self) -> Floats:
        return self._last.memory[-1][0].copy()

    def take(self, values: Floats) -> Floats:
        """Neither they nor the result have a batch axis."""
        self._values[0] = values
        self._session.run_with_iobinding(self._next.binding)
        self._last, self._next = self._next, self._last
        return self._last.result[0].copy()


class _Outputs:
    """Arrays that the network writes into. A binding does not keep them alive."""

    def __init__(self, session: onnxruntime.InferenceSession) -> None:
        self.binding = session.io_binding()
        self.result, *extended = arrays = [np.zeros(item.shape, np.float32) for item in session.get_outputs()]
        for item, array in zip(session.get_outputs(), arrays, strict=True):
            self.binding.bind_ortvalue_output(item.name, onnxruntime.OrtValue.ortvalue_from_numpy(array))
        # With a batch of one, the last rows are one stretch of memory, which the next step can read in place.
        self.memory = [rows[:, -item.shape[1] :] for item, rows in zip(session.get_inputs()[1:], extended, strict=True)]

    def bind_inputs(self, session: onnxruntime.InferenceSession, arrays: list[Floats]) -> None:
        for item, array in zip(session.get_inputs(), arrays, strict=True):
            self.binding.bind_ortvalue_input(item.name, onnxruntime.OrtValue.ortvalue_from_numpy(array))
