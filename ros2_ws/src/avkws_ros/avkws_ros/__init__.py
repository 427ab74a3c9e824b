"""Thin ROS 2 nodes around the stages of the core."""

from avkws.startup import use_one_thread_per_library

# Here, because the first message that is imported brings NumPy with it.
use_one_thread_per_library()
