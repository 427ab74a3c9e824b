"""Measurements for the docs. Run them from the repository: ./avkws exec python -m benchmarks.NAME"""

import os
import sys
from pathlib import Path

from avkws.startup import use_one_thread_per_library

use_one_thread_per_library()
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
sys.path.append(str(Path(__file__).parent.parent / "tests"))  # for its support package
