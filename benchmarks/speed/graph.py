"""Real nodes in real time. The player's decoding counts as theirs, as a camera's conversion would."""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from avkws.events import VideoFrame
from avkws.messages import nanoseconds
from avkws.units import SECOND
from avkws_ros import topics
from avkws_ros.conversions import image_message
from avkws_ros.process import hasten_discovery
from benchmarks import processes, scenes
from support.data import PAPER, REPOSITORY
from support.graph import RUN, Listener, started
from support.microphone import VirtualMicrophone

SETTLING_S, ORDERS = 2, 60
ONE_CORE = ["taskset", "--cpu-list", "0"]
SUBSCRIBER = (
    "import rclpy, sensor_msgs.msg as m; rclpy.init(); node = rclpy.create_node('reader');"
    "node.create_subscription(m.Image, 'image_raw', lambda _: None, 30); rclpy.spin(node)"
)


class Run(NamedTuple):
    share: float  # of one core
    memory_mb: float
    arrivals: list[tuple[str, float]]  # each keyword, and the second of the recording at which a subscriber had it
    skipped_pictures: int


def played(film: Path, seconds: float, *options: str, wrapper: tuple[str, ...] = ()) -> Run:
    with closing(Listener()) as listener, started([*wrapper, *RUN, "--input", film, *options], echo=False) as graph:
        arrivals = listener.collect(topics.KEYWORDS, lambda message: (message.keyword, time.time_ns()))
        reports = listener.collect(topics.DIAGNOSTICS, lambda array: {p.key: p.value for p in array.status[0].values})
        listener.spin_until(lambda: listener.starts)
        listener.spin_for(SETTLING_S)
        before_s = processes.cpu_s(graph.pid)
        listener.spin_for(measured_s := seconds - SETTLING_S - 0.5)
        share = (processes.cpu_s(graph.pid) - before_s) / measured_s
        memory_mb = sum(processes.memory_mb(pid, "VmHWM") for pid in processes.family(graph.pid))
        listener.spin_until(lambda: graph.poll() is not None)
    origin_ns, skipped = nanoseconds(listener.starts[0]), max(int(r.get("skipped pictures", 0)) for r in reports)
    return Run(share, memory_mb, [(word, (time_ns - origin_ns) / SECOND) for word, time_ns in arrivals], skipped)


def scene_played(folder: Path, scene: str, *options: str) -> Run:
    made = getattr(scenes, scene)()
    return played(scenes.filmed(folder / f"{scene}.mkv", made), len(made[1]) / scenes.FPS, *options)


def start(folder: Path) -> Iterator[tuple[str, ...]]:
    hasten_discovery()  # or the listener might be found 3 s after the graph began to hear
    camera = scenes.filmed(folder / "talking.mkv", scenes.talking())
    run = [REPOSITORY / "avkws", "run", "--microphone", "pulse", "--camera", camera]
    commands = {"`./avkws run`": run, "`./avkws run --separate`": [*run, "--separate"]}
    if shutil.which("ros2"):
        launch = ["ros2", "launch", "avkws_ros", "robot.launch.py", "microphone:=pulse", f"camera:={camera}"]
        commands |= {"`ros2 launch`": launch, "`ros2 launch` in one process": [*launch, "one_process:=true"]}
    for title, command in commands.items():
        hearing_s, seeing_s = np.median([_start_times(command) for _ in range(5)], axis=0)
        yield f"From {title} to hearing", f"{hearing_s:.1f} s; to reading lips, {seeing_s:.1f} s", "3 s"


def load(folder: Path) -> Iterator[tuple[str, ...]]:
    stream_share, idle_mb = _one_stream()
    together, baseline = scene_played(folder, "talking"), f"one bgr8 stream between two nodes: {stream_share:.0%}"
    yield "The graph, someone talking, one process", f"{together.share:.1%} of a core", "30%", baseline
    yield "Its memory", f"{together.memory_mb:.0f} MB", "400 MB", f"an idle rclpy process: {idle_mb:.0f} MB"
    apart = scene_played(folder, "talking", "--separate")
    yield "The graph, someone talking, separate nodes", f"{apart.share:.0%}; {apart.memory_mb:.0f} MB", "50%"
    yield "The graph, nobody there, one process", f"{scene_played(folder, 'nobody').share:.1%}", "12%"
    yield "The graph with no sound or pictures", f"{_idle_share():.1%}"


def delay(folder: Path) -> Iterator[tuple[str, ...]]:
    yield "From a word's true end to `/keywords`", _delays(folder), "median 250 ms, 95% 400 ms"


def small_board(folder: Path) -> Iterator[tuple[str, ...]]:
    with subprocess.Popen([*ONE_CORE, sys.executable, "-c", "while True: pass"]) as busy:
        try:
            yield "The same on one core shared with a busy process", _delays(folder, tuple(ONE_CORE))
        finally:
            busy.kill()


def paper(folder: Path) -> Iterator[tuple[str, ...]]:
    run = scene_played(folder, "talking", *PAPER)
    yield "The graph with the paper model, someone talking", f"{run.share:.0%} of a core; {run.memory_mb:.0f} MB"


def _start_times(command: list) -> tuple[float, float]:
    """Until the first heartbeat, and the first hint about the view."""
    with VirtualMicrophone() as microphone, closing(Listener()) as listener:
        microphone.hiss()
        started_s, awaited = time.monotonic(), (topics.HEARTBEAT, topics.VIEW_HINT)
        beats, hints = (listener.collect(topic, lambda _: time.monotonic() - started_s) for topic in awaited)
        with started(command, microphone.environment, echo=False):
            listener.spin_until(lambda: beats and hints)
    return beats[0], hints[0]


def _idle_share(seconds: int = 10) -> float:
    command = [*RUN, "--microphone", "none", "--camera", "none"]
    with closing(Listener()) as listener, started(command, echo=False) as graph:
        listener.spin_until(listener.collect(topics.READY).__len__)
        listener.spin_for(SETTLING_S)
        before_s = processes.cpu_s(graph.pid)
        listener.spin_for(seconds)
        return (processes.cpu_s(graph.pid) - before_s) / seconds


def _delays(folder: Path, wrapper: tuple[str, ...] = ()) -> str:
    scene, ends_s = scenes.orders(ORDERS)
    run = played(scenes.filmed(folder / "orders.mkv", scene), len(scene[1]) / scenes.FPS, wrapper=wrapper)
    delays_ms = [1000 * (at_s - ends_s[ends_s < at_s + 0.2][-1]) for _, at_s in run.arrivals]
    return (
        f"median {np.median(delays_ms):.0f} ms, 95% {np.percentile(delays_ms, 95):.0f} ms; "
        f"{len(delays_ms)} of {ORDERS} heard, {run.skipped_pictures} pictures skipped"
    )


def _one_stream(seconds: int = 10) -> tuple[float, float]:
    """The share of a core that both ends take, and the reader's memory before any picture."""
    frame = VideoFrame(0, np.zeros((scenes.HEIGHT, scenes.WIDTH, 3), np.uint8))
    with closing(Listener()) as listener, started([sys.executable, "-c", SUBSCRIBER], echo=False) as reader:
        publisher = listener.advertise(topics.IMAGE)
        listener.spin_until(publisher.get_subscription_count)
        idle_mb, before_s = processes.memory_mb(reader.pid), processes.cpu_s(reader.pid) + time.process_time()
        listener.node.create_timer(1 / scenes.FPS, lambda: publisher.publish(image_message(frame, "")))
        listener.spin_for(seconds)
        return (processes.cpu_s(reader.pid) + time.process_time() - before_s) / seconds, idle_mb
