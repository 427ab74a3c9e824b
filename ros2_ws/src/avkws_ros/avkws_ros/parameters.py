"""The defaults in config/, and a check of a user's parameter file, in which ROS would ignore a misspelt name."""

from array import array
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from ament_index_python import get_package_share_directory

from avkws.errors import AvkwsError
from avkws.terminal import say

ROS_OWN = {"use_sim_time", "start_type_description_service", "qos_overrides"}
SHARED = ("model", "keywords", "vocabulary", "image_topic")  # several nodes must agree on these


def config_file(name: str) -> Path:
    return Path(get_package_share_directory("avkws_ros"), "config", name)


@cache
def _config() -> dict[str, dict[str, Any]]:
    return dict(_sections(config_file("avkws.yaml")))


def defaults_of(node: str) -> dict[str, Any]:
    return _config()["**"] | _config().get(node, {})


def converted(node: str, name: str, value: Any) -> Any:
    """To the type of its default. A list stands for its entries, separated by commas."""
    kind, entries = type(defaults_of(node)[name]), value if isinstance(value, list | array) else [value]
    if kind is bool and not isinstance(value, bool):
        raise AvkwsError(f"the parameter {name} must be true or false, not {value!r}")
    if kind is not bool and any(entry is None or isinstance(entry, bool) for entry in entries):
        raise AvkwsError(f"the parameter {name} was read as {value}: put words such as yes, no, on and off in quotes")
    try:
        return kind(",".join(map(str, entries)) if kind is str else value)
    except (TypeError, ValueError, OverflowError) as error:
        raise AvkwsError(f"the parameter {name} must be a number, not {value!r}") from error


def checked_parameter_names(path: Path, nodes: set[str]) -> set[str]:
    """Other nodes' sections are left alone. One for all nodes may be meant for them, so it gets only a notice."""
    for node, values in (sections := _sections(path)):
        if node in nodes and (alone := [name for name in SHARED if name in values]):
            raise AvkwsError(f"{path}: several nodes need {alone[0]!r}, so put it under '/**:' rather than {node}")
        known = {name for ours in nodes if node in (ours, "*", "**") for name in defaults_of(ours)}
        if known and (unknown := [name for name in values if str(name).split(".")[0] not in known | ROS_OWN]):
            complaint = f"{path}: {node} has no parameter {unknown[0]!r}; it has {', '.join(sorted(known))}"
            if node in nodes:
                raise AvkwsError(complaint)
            say(complaint)
    return {name for _, values in sections for name in values}


def _sections(path: Path) -> list[tuple[str, dict[str, Any]]]:
    """Each node's name, without its namespace, and its parameters."""

    def walk(name: str, section: Any) -> Iterator[tuple[str, dict[str, Any]]]:
        if not isinstance(section, dict):
            raise AvkwsError(f"{path}: parameters go under a node's name and then 'ros__parameters:'")
        for key, inner in section.items():
            if key == "ros__parameters" and name and isinstance(inner, dict):
                yield name.rsplit("/", 1)[-1], inner
            else:
                yield from walk(str(key), inner)

    try:
        return list(walk("", yaml.safe_load(path.read_bytes())))
    except OSError as error:
        raise AvkwsError(f"cannot read the parameter file {path}: {error.strerror}") from error
    except yaml.YAMLError as error:
        raise AvkwsError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
