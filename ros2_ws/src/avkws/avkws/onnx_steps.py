"""Runs a streaming ONNX network. Its inputs after the first are its memory: the last rows of its later outputs."""

from typing import NamedTuple

import numpy as np
import onnxruntime

from avkws.units import Floats


def session_of(onnx: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # a pool would spin between steps
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(onnx, options, ["CPUExecutionProvider"])


class _Turn(NamedTuple):
    length: int
    is_odd: bool


class _Arrays(NamedTuple):
    given: Floats
    result: Floats
    memory: list[Floats]


class Steps:
    """Each call writes into the arrays of an earlier one, so that nothing is allocated or converted."""

    def __init__(self, session: onnxruntime.InferenceSession) -> None:
        self._session = session
        self._turn = _Turn(0, is_odd=False)
        empty = [np.zeros(item.shape, np.float32) for item in session.get_inputs()[1:]]
        self._arrays = {self._turn: _Arrays(np.zeros(0), np.zeros(0), empty)}
        self._bindings: dict[tuple[_Turn, _Turn], onnxruntime.IOBinding] = {}

    @property
    def last_rows(self) -> Floats:
        """The last memory, as it was before the call and with what that added."""
        return self._arrays[self._turn].memory[-1][0].copy()

    def take(self, values: Floats) -> Floats:
        """Neither they nor the result have a batch axis."""
        before, turn = self._turn, _Turn(len(values), not self._turn.is_odd)
        if turn in self._arrays:
            self._arrays[turn].given[0] = values
            self._session.run_with_iobinding(self._bindings.get((before, turn)) or self._bind(before, turn))
        else:
            given = np.array(values[None], np.float32)
            result, *memory = self._session.run(None, self._inputs(given, before))
            self._arrays[turn] = _Arrays(given, result, memory)
        self._turn = turn
        return self._arrays[turn].result[0].copy()

    def _inputs(self, given: Floats, before: _Turn) -> dict[str, Floats]:
        """With a batch of one, the last rows are one stretch of memory, which can be read in place."""
        first, *memory = self._session.get_inputs()
        earlier = zip(memory, self._arrays[before].memory, strict=True)
        return {first.name: given, **{item.name: rows[:, -item.shape[1] :] for item, rows in earlier}}

    def _bind(self, before: _Turn, turn: _Turn) -> onnxruntime.IOBinding:
        given, result, memory = self._arrays[turn]
        binding = self._bindings[before, turn] = self._session.io_binding()
        for name, array in self._inputs(given, before).items():
            binding.bind_ortvalue_input(name, onnxruntime.OrtValue.ortvalue_from_numpy(array))
        for item, array in zip(self._session.get_outputs(), [result, *memory], strict=True):
            binding.bind_ortvalue_output(item.name, onnxruntime.OrtValue.ortvalue_from_numpy(array))
        return binding
