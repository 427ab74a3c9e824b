"""Whole commands, start-up included, at a usual size and a larger one."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from avkws.units import SAMPLE_RATE_HZ
from benchmarks import processes, scenes
from benchmarks.sounds import talk_without
from support.data import PAPER, SMALL_MODEL_WORDS, grid_rows, rows_of
from support.files import write_manifest, write_media


def timed(*arguments: object) -> str:
    started_s = time.monotonic()
    command = [sys.executable, "-m", "avkws", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak_mb = 0.0
    # A child's own count of its peak would begin at this process's.
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        with suppress(IndexError):
            peak_mb = processes.memory_mb(process.pid, "VmHWM")
        time.sleep(0.02)
    if ended[1]:
        raise subprocess.CalledProcessError(ended[1], command)
    return (
        f"{time.monotonic() - started_s:.1f} s; {ended[2].ru_utime + ended[2].ru_stime:.1f} s of CPU; {peak_mb:.0f} MB"
    )


def spot(folder: Path) -> Iterator[tuple[str, ...]]:
    talk = talk_without([], minutes=5)
    for title, seconds in {"a second": 1, "an hour": 3600}.items():
        file = write_media(folder / f"{seconds}.flac", np.resize(talk, seconds * SAMPLE_RATE_HZ))
        yield f"`spot`, {title} of talk", timed("spot", file)
        yield f"`spot --model paper`, {title} of talk", timed("spot", *PAPER, file)
    film = scenes.filmed(folder / "talking.mkv", scenes.talking())
    yield f"`spot`, {len(scenes.talking()[1]) // scenes.FPS} s of video", timed("spot", film)
    yield "`spot --model paper`, the same", timed("spot", *PAPER, film)


def enroll(folder: Path) -> Iterator[tuple[str, ...]]:
    takes = [row["media"] for row in rows_of("phrases") if row["text"] == "computer"]
    for count in (5, 50):
        result = timed("enroll", "word", *takes[:count], "--vocabulary", folder / f"{count}.yaml")
        yield f"`enroll`, {count} takes", result, "10 s" * (count == 5)


def evaluate(folder: Path) -> Iterator[tuple[str, ...]]:
    for count in (10, 100):
        manifest = write_manifest(folder / "test.jsonl", grid_rows("dev")[:count])
        options = ["--keywords", ",".join(SMALL_MODEL_WORDS), "--json", folder / f"report-{count}.json"]
        yield f"`evaluate`, {count} videos of 3 s", timed("evaluate", manifest, *options)


def train(folder: Path) -> Iterator[tuple[str, ...]]:
    for count in (24, 240):
        rows = [row for row in grid_rows("train") if row["speaker"] == "s1"]
        manifest, model = (
            write_manifest(folder / "train.jsonl", rows[:: len(rows) // count][:count]),
            folder / f"{count}",
        )
        options = ["--keywords", ",".join(SMALL_MODEL_WORDS), "--output", model, "--cache", model / "cache"]
        yield f"`train`, {count} videos of 3 s", timed("train", manifest, *options)
