"""Long runs: does memory or delay grow, and is the last command heard as well as the first?"""

import argparse
import os
import signal
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
from sensor_msgs.msg import Image

from avkws.events import AudioChunk
from avkws.messages import nanoseconds
from avkws.model_store import load_model
from avkws.pipeline import Pipeline
from avkws.units import SAMPLE_RATE_HZ, SECOND
from benchmarks import processes, scenes
from benchmarks.sounds import talk_without
from benchmarks.speed.commands import timed
from support.drivers import Drivers
from support.files import write_media
from support.graph import Listener
from support.streams import blocks, merged

ORDERS, ROUND_S, WARM_UP = 12, 360, 0.1  # the first tenth of a run is not counted
FAULTS = ("none", "stall", "clock back", "clock on", "NaN", "lost sound", "lost camera", "malformed")


def core(hours: float) -> None:
    """In every six minutes, commands and then speeches in view, and talk from out of view."""
    (orders, faces), (speech, speakers) = scenes.orders(ORDERS)[0], scenes.talking()
    sound = np.concatenate([orders, speech[: 15 * SAMPLE_RATE_HZ], talk_without([], ROUND_S / 60)])
    shown = [*faces, *speakers[: 15 * scenes.FPS], *scenes.nobody(ROUND_S)[1]][: ROUND_S * scenes.FPS]
    stream = merged(blocks(sound[: ROUND_S * SAMPLE_RATE_HZ]), scenes.frames_of(shown))
    pipeline, rounds = Pipeline(load_model()), []
    for number in range(round(hours * 3600 / ROUND_S)):
        waits_ms = []
        for capture in stream:
            moved = replace(capture, stamp_ns=capture.stamp_ns + number * ROUND_S * SECOND)
            waits_ms += [(moved.end_ns - d.end_ns) / 1e6 for d in pipeline.push(moved) if d.accepted]
        rounds.append((processes.memory_mb(os.getpid(), "RssAnon"), waits_ms))
    _report(f"the core, {hours} hours", rounds)


def graph(minutes: float) -> None:
    """A fault, and then the same commands, again and again."""
    (sound, pictures), _ = scenes.orders(ORDERS)
    stream, rounds, end_s = merged(blocks(sound), scenes.frames_of(pictures)), [], time.monotonic() + 60 * minutes
    with closing(Listener()) as listener, Drivers(listener) as drivers:
        while time.monotonic() < end_s:
            _inject(FAULTS[len(rounds) % len(FAULTS)], drivers, stream[:200])
            listener.keywords.clear()
            drivers.play(stream, linger_s=0)
            waits_ms = [(nanoseconds(k.header.stamp) - nanoseconds(k.end)) / 1e6 for k in listener.keywords]
            rounds.append((processes.memory_mb(drivers.graph.pid, "RssAnon"), waits_ms))
    _report(f"the graph, {minutes} minutes", rounds)


def file(hours: float) -> None:
    talk = talk_without([], minutes=5)
    with tempfile.TemporaryDirectory() as folder:
        for seconds in (60, round(3600 * hours)):
            recording = write_media(Path(folder, "talk.wav"), np.resize(talk, seconds * SAMPLE_RATE_HZ))
            print(f"spot, {seconds} s of sound: {timed('spot', recording)}", flush=True)


def _inject(fault: str, drivers: Drivers, stream: list) -> None:
    sound = [capture for capture in stream if isinstance(capture, AudioChunk)]
    spoilt = {
        "NaN": [replace(chunk, samples=chunk.samples * np.nan) for chunk in sound],
        "lost sound": sound[::3],
        "lost camera": sound,
    }
    if fault == "malformed":
        drivers.image.publish(Image(height=9, width=9, encoding="bgr8"))
    drivers.graph.send_signal(signal.SIGSTOP if fault == "stall" else signal.SIGCONT)
    drivers.play(spoilt.get(fault, stream), 0, {"clock back": -3600, "clock on": 3600}.get(fault, 0) * SECOND)
    drivers.graph.send_signal(signal.SIGCONT)
    drivers.play([], linger_s=1)


def _report(title: str, rounds: list[tuple[float, list[float]]]) -> None:
    counted = rounds[max(1, int(WARM_UP * len(rounds))) :]
    halves = counted[: len(counted) // 2], counted[len(counted) // 2 :]
    waits_ms = [np.median([wait for _, waits in half for wait in waits]) for half in halves]
    heard = [len(waits) for _, waits in rounds]
    print(
        f"{title}: memory from {counted[0][0]:.1f} to {counted[-1][0]:.1f} MB; median delay {waits_ms[0]:.0f} ms in "
        f"the first half and {waits_ms[1]:.0f} in the second; {min(heard)} to {max(heard)} keywords in each of "
        f"{len(rounds)} rounds, the first {heard[0]} and the last {heard[-1]}",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.soak", description=__doc__)
    lengths = {core: (8, "hours"), graph: (30, "minutes"), file: (10, "hours")}
    for part, (length, unit) in lengths.items():
        parser.add_argument(f"--{part.__name__}", type=float, default=length, help=f"{unit}, or 0 (default: {length})")
    options = vars(parser.parse_args())
    for part in (part for part in lengths if options[part.__name__]):
        part(options[part.__name__])
