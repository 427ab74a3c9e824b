"""The core alone, beside other spotters in the same process."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from avkws.events import Modality
from avkws.model_store import load_model
from avkws.pipeline import Pipeline
from avkws.units import SAMPLE_RATE_HZ
from avkws.vision.face_finder import face_finder
from avkws.vision.spotter import VisualSpotter
from avkws.words.dictionary import the_dictionary
from benchmarks import scenes
from benchmarks.peers import spotters
from benchmarks.sounds import COMMANDS, talk_without
from support.streams import blocks, merged


def cpu_s(work: Callable[[], object]) -> float:
    started_s = time.process_time()
    work()
    return time.process_time() - started_s


def many_words(count: int) -> list[str]:
    """Dictionary words of two or three syllables, no two of which sound the same."""
    dictionary = the_dictionary()
    by_sound = {dictionary.pronunciations(w)[0]: w for w in list(dictionary)[::40] if w.isalpha() and 5 < len(w) < 10}
    return np.random.default_rng(0).permutation(list(by_sound.values()))[:count].tolist()


def sound(_: Path) -> Iterator[tuple[str, ...]]:
    talk = talk_without([], minutes=5)
    lists = {8: COMMANDS, 30: many_words(30), 300: many_words(300)}
    models = {count: load_model(keywords=words) for count, words in lists.items()}
    peer, used_s = spotters.pocketsphinx(COMMANDS), Counter[int | str]()
    # In turns, so that all meet the same load from whatever else shares the processor.
    for part in np.array_split(talk, 10):
        used_s["peer"] += cpu_s(lambda part=part: list(peer(part)))
        for count, model in models.items():
            used_s[count] += cpu_s(partial(list, Pipeline(model, modality=Modality.AUDIO).run(blocks(part))))
    theirs, ours, few, many = (seconds * SAMPLE_RATE_HZ / len(talk) for seconds in used_s.values())
    baseline = f"PocketSphinx: {theirs:.2%}"
    yield "Sound only, unbroken speech, 8 keywords", f"{ours:.2%} of a core", f"{theirs / 2:.2%}", baseline
    yield "The same, 300 keywords", f"{many:.2%}", f"{2 * few:.2%}", f"30 keywords: {few:.2%}"


def pictures(_: Path) -> Iterator[tuple[str, ...]]:
    samples, shown = scenes.talking()
    frames = scenes.frames_of(shown)
    spotter, finder = VisualSpotter(load_model()), face_finder()

    def with_dlib(pixels: np.ndarray) -> object:
        return (box := finder.largest_face(pixels)) is not None and finder.landmarks(pixels, box)

    ours = theirs = 0.0
    for first in range(0, len(frames), turn := 3 * scenes.FPS):  # in turns, as for sound
        part = slice(first, first + turn)
        ours += 1000 * cpu_s(partial(list, map(spotter.push, frames[part]))) / len(frames)
        theirs += 1000 * cpu_s(partial(list, map(with_dlib, shown[part][::10]))) / len(shown[::10])
    yield (
        "A picture, from pixels to lip scores",
        f"{ours:.2f} ms",
        f"{theirs / 8:.2f} ms",
        f"dlib on each: {theirs:.1f} ms",
    )
    stream = merged(blocks(samples), frames)
    few, many = (
        cpu_s(partial(list, Pipeline(load_model(keywords=many_words(count))).run(stream)))
        * SAMPLE_RATE_HZ
        / len(samples)
        for count in (30, 300)
    )
    yield "Sound and lips, 300 keywords", f"{many:.1%} of a core", f"{2 * few:.1%}", f"30 keywords: {few:.1%}"
