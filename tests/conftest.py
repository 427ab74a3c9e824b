import os

from avkws.startup import use_one_thread_per_library

use_one_thread_per_library()
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"

pytest_plugins = ["support.fixtures"]
