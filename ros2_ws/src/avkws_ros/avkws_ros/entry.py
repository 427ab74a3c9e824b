"""Where a process of nodes begins. Importing takes most of a start, so that is arranged here."""

import importlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from avkws.startup import loading_for_good
from avkws_ros.graph import NodeSpec

# With few cores, the others import at a lower priority, so that the robot hears before it sees.
HEARING = {"microphone", "audio_common", "audio_spotter", "fusion"}
GIVING_WAY = 10


def run(specs: Sequence[NodeSpec], ros_arguments: list[str]) -> int:
    niceness = GIVING_WAY if HEARING.isdisjoint(spec.name for spec in specs) else 0
    # On Linux, niceness belongs to a thread, and a process could not take its own back.
    with loading_for_good(), ThreadPoolExecutor(1, initializer=os.nice, initargs=(niceness,)) as importer:
        modules = ["avkws_ros.process", *(f"avkws_ros.nodes.{spec.name}" for spec in specs)]
        process, *_ = importer.map(importlib.import_module, modules)
    return process.run_nodes(specs, ros_arguments)
