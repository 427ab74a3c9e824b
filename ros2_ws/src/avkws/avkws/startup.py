"""What a command or a node sets for its whole process."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

from avkws.limits import MAX_PIXELS


def use_one_thread_per_library() -> None:
    """The matrices and pictures here are small, so thread pools would only spin and slow the robot.

    Call this before NumPy or OpenCV is imported. It also silences OpenCV, whose faults we report ourselves.
    """
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(variable, "1")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_IO_MAX_IMAGE_PIXELS", str(MAX_PIXELS))  # checked before an image is unpacked


@contextmanager
def loading_for_good() -> Iterator[None]:
    """Libraries and models stay to the end, so the garbage collector need not look at them, now or later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
