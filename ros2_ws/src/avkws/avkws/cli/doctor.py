"""avkws doctor"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import avkws
from avkws.audio.health import SoundHealth
from avkws.cli.spotting import add_device_arguments, add_model_arguments
from avkws.errors import AvkwsError
from avkws.events import Hint, Modality
from avkws.model_store import load_model
from avkws.pipeline import Pipeline
from avkws.sources import NO_DEVICE
from avkws.sources.camera import Camera, CameraMode, camera_names
from avkws.sources.microphone import Microphone
from avkws.sources.portaudio import input_devices
from avkws.sources.pump import Items
from avkws.sources.recording import captures, open_recording
from avkws.units import SECOND
from avkws.vision.hints import ADVICE
from avkws.vision.spotter import VisualSpotter

OK, WARNING, FAULT = "ok", "warning", "FAULT"
SOUND_BLOCKS, PICTURES, DEVICE_WAIT_S = 35, 30, 5
MIN_FPS = 10


class Finding(NamedTuple):
    verdict: str
    text: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add_device_arguments(parser)


def run(options: argparse.Namespace) -> int:
    verdicts = set()
    for title, check in {"model": _model, "microphone": _microphone, "camera": _camera, "ROS": _ros}.items():
        try:
            findings = list(check(options))
        except AvkwsError as error:
            findings = [Finding(FAULT, str(error))]
        for verdict, text in findings:
            print(f"{verdict:<8} {title:<11} {text}", flush=True)
            verdicts.add(verdict)
    return int(FAULT in verdicts)


def _model(options: argparse.Namespace) -> Iterator[Finding]:
    model = load_model(options.model, options.keywords, options.vocabulary)
    demo = list(captures(open_recording(Path(avkws.__file__).with_name("demo.opus")), Modality.AUDIO.senses))
    pipeline, started_s = Pipeline(model), time.process_time()
    list(pipeline.run(demo))
    share = (time.process_time() - started_s) * SECOND / demo[-1].end_ns
    yield Finding(
        OK if share < 0.5 else WARNING,
        f"{options.model!r} listens for {len(model.words)} words on {share:.0%} of a core",
    )
    yield from (Finding(WARNING, notice) for notice in [*model.audio.notices(), pipeline.notice] if notice)


def _microphone(options: argparse.Namespace) -> Iterator[Finding]:
    yield from _listed({device["index"]: device["name"] for device in input_devices()})
    microphone = Microphone(options.microphone, time.monotonic_ns, lambda _: None)
    health = SoundHealth()
    for chunk in _first(SOUND_BLOCKS, microphone.chunks()):
        health.push(chunk)
    if health.complaint:
        yield Finding(FAULT, f"{microphone.name!r}: {health.complaint}; or choose another with --microphone")
    else:
        yield Finding(OK, f"{microphone.name!r} hears {health.level_db:.0f} dBFS")


def _camera(options: argparse.Namespace) -> Iterator[Finding]:
    yield from _listed(camera_names())
    if options.camera == NO_DEVICE:
        return
    frames = _first(PICTURES, Camera(options.camera, CameraMode(), time.monotonic_ns, lambda _: None).frames())
    if len(frames) < 2:
        cure = "plug it in, close what else uses it, join the group 'video', or choose another with --camera"
        yield Finding(WARNING, f"{options.camera!r} gives no pictures, so only sound is used: {cure}")
        return
    (height, width), fps = (
        frames[0].pixels.shape,
        (len(frames) - 1) * SECOND / (frames[-1].stamp_ns - frames[0].stamp_ns),
    )
    advice = "" if fps >= MIN_FPS else "; more light or a smaller picture may raise that"
    yield Finding(WARNING if advice else OK, f"{options.camera!r} gives {width}x{height} at {fps:.0f} fps{advice}")
    spotter = VisualSpotter(load_model(options.model))
    for frame in frames:
        spotter.push(frame)
    yield Finding(OK if spotter.view.hint is Hint.OK else WARNING, ADVICE[spotter.view.hint])


def _ros(_: argparse.Namespace) -> Iterator[Finding]:
    # In another process, since the core never imports ROS.
    trial = subprocess.run(
        [sys.executable, "-c", "import rclpy, avkws_msgs.msg, avkws_ros.topics"], capture_output=True, text=True
    )
    if trial.returncode:
        cure = "use './avkws run', which sets it up, or source your workspace; 'spot' and 'listen' need no ROS"
        yield Finding(WARNING, f"the nodes cannot start ({trial.stderr.strip().rpartition(chr(10))[2]}): {cure}")
        return
    ros = f"{os.environ.get('ROS_DISTRO', 'ROS 2')}, in domain {os.environ.get('ROS_DOMAIN_ID', 0)}"
    is_local = os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") in ("LOCALHOST", "OFF")
    if is_local and not os.environ.get("ROS_STATIC_PEERS"):
        yield Finding(OK, f"{ros}; the nodes are found from this machine only")
    else:
        cure = "export ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST and unset ROS_STATIC_PEERS, or see docs/security.md"
        yield Finding(WARNING, f"{ros}; other machines can read the sound and pictures, and publish commands: {cure}")


def _first[Item](count: int, items: Items[Item]) -> list[Item]:
    found, deadline_s = [], time.monotonic() + DEVICE_WAIT_S
    with closing(items):
        for item in items:
            found += [] if item is None else [item]
            if len(found) == count or time.monotonic() > deadline_s:
                break
    return found


def _listed(names: dict) -> Iterator[Finding]:
    return (Finding(OK, f"found {key}: {name}") for key, name in names.items())
