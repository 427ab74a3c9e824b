"""The one definition of the graph, used by the launch file and by ./avkws run."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from avkws.errors import AvkwsError
from avkws.sources import NO_DEVICE
from avkws_ros.parameters import checked_parameter_names

RESPAWN_DELAY_S = 0.3
SETUP_ERROR = 1  # the exit status of a node that would only fail again


def _option(description: str) -> Any:
    return field(default="", metadata={"description": description})


@dataclass(frozen=True)
class GraphOptions:
    """An empty option leaves the matter to the parameters."""

    input: str = _option("a sound file, video file or rosbag2 bag to play in place of the devices")
    keywords: str = _option("words of the vocabulary or typed phrases, separated by commas (default: all)")
    vocabulary: str = _option("a YAML file of keywords or a bundled one's name, in place of the default words")
    model: str = _option("a bundled model's name, or a model folder (default: default)")
    microphone: str = _option("the microphone's number or part of its name, or 'none' (default: the system's)")
    camera: str = _option("the camera's number, path or part of its name, or 'none' (default: 0)")
    image_topic: str = _option("your own camera driver's topic, in place of the camera node")
    audio_common: str = _option("the namespace of audio_common's audio_capture, in place of the microphone node")
    record: str = _option("a new folder, to save the sound, pictures and results in as a bag")
    drive: str = _option("true drives a base on cmd_vel, with the example behaviour")
    live_speech: str = _option("true also publishes keywords as ROS4HRI's LiveSpeech")
    params_file: str = _option("a ROS parameter file, whose values replace the defaults")

    def is_on(self, switch: str) -> bool:
        if (value := getattr(self, switch).casefold()) not in ("", "true", "false"):
            raise AvkwsError(f"{switch} must be true or false, not {value!r}")
        return value == "true"


OPTION_DESCRIPTIONS = {option.name: option.metadata["description"] for option in fields(GraphOptions)}
SWITCHES = ("drive", "live_speech")


@dataclass(frozen=True)
class NodeSpec:
    name: str  # also its executable and its module
    parameters: dict[str, str]


def ends_graph(name: str, status: int) -> bool:
    """Any other node that ends is started again."""
    return status == SETUP_ERROR or name in ("player", "recorder")


def graph(options: GraphOptions) -> list[NodeSpec]:
    words = {"model": options.model, "keywords": options.keywords, "vocabulary": options.vocabulary}
    pictures = {"image_topic": "" if options.input else options.image_topic}
    nodes: dict[str, dict[str, str]] = {
        "fusion": words,
        "audio_spotter": words,
        "visual_spotter": words | pictures,
        "endpoint_detector": {},
        "printer": {},
        **{switch: {} for switch in SWITCHES if options.is_on(switch)},
        **({"recorder": {"folder": options.record, **pictures}} if options.record else {}),
    }
    nodes = {**_sources(options, readers=",".join(nodes)), **nodes, "monitor": pictures}
    given = checked_parameter_names(Path(options.params_file), set(nodes)) if options.params_file else set()
    if "drive" in nodes and not (options.vocabulary or options.model or "vocabulary" in given):
        for name in ("fusion", "audio_spotter", "visual_spotter"):
            nodes[name] = nodes[name] | {"vocabulary": "drive"}
    return [NodeSpec(name, {key: value for key, value in values.items() if value}) for name, values in nodes.items()]


def _sources(options: GraphOptions, readers: str) -> dict[str, dict[str, str]]:
    """They come first, so that a bad file or device is reported at once."""
    if options.input:
        return {"player": {"input": options.input, "wait_for": readers}}
    sources = {}
    if options.audio_common:
        sources["audio_common"] = {"source": options.audio_common}
    elif options.microphone != NO_DEVICE:
        sources["microphone"] = {"device": options.microphone}
    if not options.image_topic and options.camera != NO_DEVICE:
        sources["camera"] = {"device": options.camera}
    return sources
