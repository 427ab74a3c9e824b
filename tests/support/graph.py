"""Starts real graphs, and listens to them over real DDS."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import rclpy
from ament_index_python import get_package_prefix
from rclpy.executors import SingleThreadedExecutor

from avkws.messages import nanoseconds
from avkws.units import SECOND
from avkws_ros import topics

RUN = [sys.executable, "-m", "avkws_ros.run"]
TIMEOUT_S = 60


class Listener:
    """A user's node, in this process, that keeps what it receives."""

    def __init__(self):
        self.context = rclpy.Context()
        self.context.init()
        self.node = rclpy.create_node("listener", context=self.context)
        self._executor = SingleThreadedExecutor(context=self.context)
        self._executor.add_node(self.node)
        self.keywords = self.collect(topics.KEYWORDS)
        self.starts = self.collect(topics.INPUT_START)

    def collect(self, topic, convert=lambda message: message, namespace=""):
        received = []
        name = f"{namespace}/{topic.name.lstrip('/')}"
        self.node.create_subscription(topic.type, name, lambda message: received.append(convert(message)), topic.qos)
        return received

    def advertise(self, topic):
        return self.node.create_publisher(topic.type, topic.name, topic.qos)

    def spin_until(self, condition, timeout_s=TIMEOUT_S, poll_s=0.05):
        deadline = time.monotonic() + timeout_s
        while not condition():
            assert time.monotonic() < deadline, "timed out"
            self._executor.spin_once(poll_s)

    def spin_for(self, seconds):
        end = time.monotonic() + seconds
        self.spin_until(lambda: time.monotonic() > end, seconds + 1)

    def timed_keywords(self):
        """As (word, start, end), in seconds from the start of the recording."""
        origin_ns = nanoseconds(self.starts[0])
        return [(k.keyword, *((nanoseconds(t) - origin_ns) / SECOND for t in (k.start, k.end))) for k in self.keywords]

    def play(self, command):
        with started(command) as process:
            self.spin_until(lambda: process.poll() is not None)
            self.spin_for(0.2)
            assert process.returncode == 0, process.output()
            assert "Traceback" not in process.output()
            return process.output()

    def close(self):
        self._executor.shutdown()
        self.node.destroy_node()
        self.context.shutdown()


@contextlib.contextmanager
def started(command, environment=None, echo=True):
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=log,
            stderr=log,
            env=os.environ | (environment or {}),
            start_new_session=True,
        )
        process.output = Path(log.name).read_text
        try:
            yield process
        finally:
            if echo:
                print(process.output())
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def node_command(name, *parameters):
    executable = Path(get_package_prefix("avkws_ros")) / "lib" / "avkws_ros" / name
    return [executable, "--ros-args", *(argument for parameter in parameters for argument in ("-p", parameter))]


def processes_of(graph):
    """Each node's process id, in a graph of separate nodes."""
    children = " ".join(file.read_text() for file in Path(f"/proc/{graph.pid}/task").glob("*/children")).split()
    commands = {int(pid): Path(f"/proc/{pid}/cmdline").read_text().split("\0") for pid in children}
    return {Path(part).name: pid for pid, parts in commands.items() for part in parts if "/lib/avkws_ros/" in part}


def is_running(pid):
    with contextlib.suppress(OSError):
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    return False
