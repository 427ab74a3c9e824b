"""Messages from packages that few users have."""

import importlib
from types import ModuleType

from avkws.errors import AvkwsError


def messages_of(package: str) -> ModuleType:
    try:
        return importlib.import_module(f"{package}.msg")
    except ModuleNotFoundError as error:
        raise AvkwsError(
            f"{package} is not installed: install ros-jazzy-{package.replace('_', '-')} and source ROS 2"
        ) from error
