"""Where a process of nodes begins. Importing takes most of a start, so that is arranged here."""

import os
import time
from collections.abc import Sequence

from avkws.startup import loading_for_good
from avkws_ros.graph import NodeSpec

# With few cores these get a head start, so that the robot hears before it sees. A lower priority for the others would
# starve them on a busy machine.
HEARING = {"microphone", "audio_common", "audio_spotter", "fusion"}
FEW_CORES, HEAD_START_S = 3, 1.8


def run(specs: Sequence[NodeSpec], ros_arguments: list[str]) -> int:
    try:
        if len(os.sched_getaffinity(0)) <= FEW_CORES and HEARING.isdisjoint(spec.name for spec in specs):
            time.sleep(HEAD_START_S)
        with loading_for_good():
            from avkws_ros.process import run_nodes
    except KeyboardInterrupt:
        return 0
    return run_nodes(specs, ros_arguments)
