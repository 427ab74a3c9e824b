"""./avkws run: the whole graph without ros2 launch."""

import argparse
import ctypes
import json
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from ament_index_python import get_package_prefix

from avkws.errors import AvkwsError
from avkws.terminal import interrupt_on_stop_signals, say
from avkws_ros.entry import run
from avkws_ros.graph import OPTION_DESCRIPTIONS, RESPAWN_DELAY_S, SWITCHES, GraphOptions, NodeSpec, ends_graph, graph

STOP_WAIT_S = 10
PR_SET_PDEATHSIG = 1


def main() -> int:
    own_arguments, ros_arguments = _split_at_ros_arguments(sys.argv[1:])
    parser = argparse.ArgumentParser(
        "./avkws run",
        description="Start the ROS 2 graph and print keywords as they come.",
        epilog="Anything after --ros-args goes to every node, as in: --ros-args -p threshold_offset:=1",
    )
    for name, description in OPTION_DESCRIPTIONS.items():
        switch: dict[str, Any] = {"nargs": "?", "const": "true", "metavar": "true|false"} if name in SWITCHES else {}
        parser.add_argument(f"--{name.replace('_', '-')}", default="", help=description, **switch)
    parser.add_argument("--separate", action="store_true", help="run each node in a process of its own")
    arguments = parser.parse_args(own_arguments)
    options = GraphOptions(**{name: getattr(arguments, name) for name in OPTION_DESCRIPTIONS})
    if options.params_file:
        ros_arguments = ["--ros-args", "--params-file", options.params_file, *ros_arguments]
    try:
        specs = graph(options)
    except AvkwsError as error:
        say(f"error: {error}")
        return 1
    return (_run_separately if arguments.separate else run)(specs, ros_arguments)


def _split_at_ros_arguments(arguments: list[str]) -> tuple[list[str], list[str]]:
    split = arguments.index("--ros-args") if "--ros-args" in arguments else len(arguments)
    return arguments[:split], arguments[split:]


def _run_separately(specs: list[NodeSpec], ros_arguments: list[str]) -> int:
    interrupt_on_stop_signals()
    children: dict[str, subprocess.Popen[bytes]] = {}
    try:
        while True:
            for spec in specs:
                if (child := children.get(spec.name)) and child.poll() is None:
                    continue
                if child and ends_graph(spec.name, child.returncode):
                    return int(child.returncode != 0)
                if child:
                    say(f"{spec.name} ended with status {child.returncode}; starting it again")
                children[spec.name] = subprocess.Popen(_command(spec, ros_arguments), preexec_fn=_end_with_parent)
            time.sleep(RESPAWN_DELAY_S)
    except KeyboardInterrupt:
        return 0
    finally:
        for child in children.values():
            child.terminate()
        for child in children.values():
            try:
                child.wait(STOP_WAIT_S)
            except subprocess.TimeoutExpired:
                child.kill()


def _end_with_parent() -> None:
    """Or a runner that is killed outright would leave its nodes holding the devices."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, int(signal.SIGTERM))


def _command(spec: NodeSpec, ros_arguments: list[str]) -> list[str]:
    executable = Path(get_package_prefix("avkws_ros")) / "lib" / "avkws_ros" / spec.name
    # Values are read as YAML, so quotes keep a keyword such as "no" a string.
    rules = [f"{spec.name}:{key}:={json.dumps(value, ensure_ascii=False)}" for key, value in spec.parameters.items()]
    return [sys.executable, str(executable), *ros_arguments, "--ros-args", *(a for rule in rules for a in ("-p", rule))]


if __name__ == "__main__":
    sys.exit(main())
