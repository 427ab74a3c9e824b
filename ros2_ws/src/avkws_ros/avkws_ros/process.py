"""Runs some nodes in this process until one is done, one fails or the user stops them."""

import importlib
import os
import signal
import time
import traceback
from collections.abc import Sequence
from contextlib import ExitStack

import rclpy
from rclpy.exceptions import InvalidTopicNameException
from rclpy.executors import Executor
from rclpy.experimental import EventsExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.signals import SignalHandlerOptions

from avkws.errors import AvkwsError
from avkws.startup import loading_for_good
from avkws.terminal import say
from avkws_ros.graph import SETUP_ERROR, NodeSpec
from avkws_ros.graph_node import GraphNode
from avkws_ros.parameters import config_file
from avkws_ros.shortcuts import Shortcuts

CHECK_S = 0.2
CRASH = 70


def run_nodes(specs: Sequence[NodeSpec], ros_arguments: list[str]) -> int:
    # Our own handlers let devices be released before ROS is shut down beneath them.
    stop_signals: list[int] = []
    for stop_signal in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if stop_signal != signal.SIGHUP or signal.getsignal(stop_signal) != signal.SIG_IGN:  # as under nohup
            signal.signal(stop_signal, lambda number, _: stop_signals.append(number))
    try:
        with ExitStack() as stack:
            _start_ros(ros_arguments)
            stack.callback(rclpy.shutdown)
            # The other executors list every subscription and service anew for each message.
            executor, nodes = EventsExecutor(), []
            shortcuts = Shortcuts(executor.create_task)
            with loading_for_good():
                for spec in specs:
                    nodes.append(node := _create(spec, shortcuts))
                    stack.callback(node.destroy_node)
                    node.begin()
                    executor.add_node(node)
            stack.callback(executor.shutdown)
            while not stop_signals and not any(node.done for node in nodes):
                _spin(executor)
                for node in nodes:
                    node.check()
    except (AvkwsError, InvalidTopicNameException) as error:
        say(f"error: {' '.join(str(error).split())}")
        return SETUP_ERROR
    except Exception:
        traceback.print_exc()
        return CRASH
    return 0


def _spin(executor: Executor) -> None:
    until_s = time.monotonic() + CHECK_S
    while (left_s := until_s - time.monotonic()) > 0:
        try:
            executor.spin_once(left_s)
        except rclpy_implementation.RCLError as error:
            if "transition" not in str(error).casefold():
                raise
            say("ignoring a lifecycle transition that is not possible in this state")  # rclpy raises it here


def hasten_discovery() -> None:
    """Unless the user has a profile for Fast DDS."""
    os.environ.setdefault("FASTRTPS_DEFAULT_PROFILES_FILE", str(config_file("fastdds.xml")))


def _start_ros(arguments: list[str]) -> None:
    hasten_discovery()
    try:
        rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise AvkwsError(str(error)) from error


def _create(spec: NodeSpec, shortcuts: Shortcuts) -> GraphNode:
    # Imported by name, so that a process loads only the libraries of its own nodes.
    module = importlib.import_module(f"avkws_ros.nodes.{spec.name}")
    return getattr(module, f"{spec.name.title().replace('_', '')}Node")(spec.name, spec.parameters, shortcuts)
