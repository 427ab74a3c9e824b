"""Numba functions that are compiled before a stream begins, and only in a process that has a use for them."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numba

_KERNELS: list["Kernel[..., Any]"] = []


class Kernel[**Arguments, Result]:
    def __init__(self, function: Callable[Arguments, Result], signature: str, fastmath: bool) -> None:
        self._compile = partial(numba.njit(signature, cache=True, nogil=True, fastmath=fastmath), function)
        _KERNELS.append(self)

    @cached_property
    def compiled(self) -> Callable[Arguments, Result]:
        return self._compile()

    def __call__(self, *arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        return self.compiled(*arguments, **named)


def kernel[**Arguments, Result](
    signature: str, fastmath: bool = False
) -> Callable[[Callable[Arguments, Result]], Kernel[Arguments, Result]]:
    return lambda function: Kernel(function, signature, fastmath)


def compile_kernels() -> None:
    """Or the first sound would wait for it: half a second from Numba's cache, and much longer without."""
    for each in _KERNELS:
        _ = each.compiled
