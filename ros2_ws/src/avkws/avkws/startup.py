"""The matrices and pictures here are small: libraries' thread pools would only spin and slow the robot."""

import os

from avkws.limits import MAX_PIXELS


def use_one_thread_per_library() -> None:
    """Call this before NumPy or OpenCV is imported. It also silences OpenCV, whose faults we report ourselves."""
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(variable, "1")
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_IO_MAX_IMAGE_PIXELS", str(MAX_PIXELS))  # checked before an image is unpacked
