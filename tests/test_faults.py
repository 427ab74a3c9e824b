"""What happens to sound and pictures on real robots."""

import tracemalloc
from dataclasses import replace

import cv2
import numpy as np
import pytest

from avkws.evaluation import noise
from avkws.events import AudioChunk, Modality, VideoFrame
from avkws.model_store import load_model
from avkws.pipeline import Pipeline
from avkws.sources.media import MediaFile
from avkws.units import MILLISECOND, SECOND
from support.data import DEMO_WORDS, rows_of
from support.signals import hiss
from support.speech import heard, needs_flite, said
from support.streams import accepted, blocks, merged, shifted, words

START_NS = 1_000_000 * SECOND


@pytest.fixture(scope="module")
def face():
    """Talking, for longer than the demo lasts."""
    return list(MediaFile(rows_of("talking")[0]["media"]).pictures())


@pytest.mark.parametrize(
    ("step_s", "with_pictures"), [(-3600, True), (-5, False), (-0.5, True), (0.5, False), (3600, True)]
)
def test_a_clock_that_steps_costs_one_word_at_most_and_adds_none(
    default_model, demo_samples, face, step_s, with_pictures
):
    stream = shifted(merged(blocks(demo_samples), face[::2] * with_pictures), START_NS)
    between_words = next(n for n, capture in enumerate(stream) if capture.stamp_ns > START_NS + 0.8 * SECOND)
    stepped = stream[:between_words] + shifted(stream[between_words:], round(step_s * SECOND))
    assert words(default_model, stepped) in (DEMO_WORDS, DEMO_WORDS[::2])


def test_a_bag_that_loops_gives_each_word_once_a_round(default_model, demo_samples, face):
    assert words(default_model, merged(blocks(demo_samples), face[::2]) * 2) == DEMO_WORDS * 2


def test_messages_that_come_twice_or_with_shaky_stamps_repeat_no_word(default_model, demo_samples, rng):
    shaky = [replace(b, stamp_ns=b.stamp_ns + int(rng.normal(0, 2e7))) for b in blocks(demo_samples, START_NS)]
    assert words(default_model, shaky) == DEMO_WORDS
    assert words(default_model, [twin for block in blocks(demo_samples) for twin in (block, block)]) == DEMO_WORDS


def test_sound_that_is_lost_between_words_loses_no_word(default_model, demo_samples):
    kept = [block for block in blocks(demo_samples) if not 0.7 < block.stamp_ns / SECOND < 0.9]
    assert words(default_model, kept) == DEMO_WORDS


@pytest.mark.parametrize("fault", ["quiet", "clipped", "offset", "a burst of NaN"])
def test_a_poor_microphone_gives_the_same_words(default_model, demo_samples, fault):
    samples = {
        "quiet": np.round(demo_samples * 10 ** (-25 / 20) * 2**15) / 2**15,
        "clipped": np.clip(2 * demo_samples / np.abs(demo_samples).max(), -1, 1),
        "offset": demo_samples / 2 + 0.3,
        "a burst of NaN": np.concatenate([np.tile([np.nan, np.inf, -1e30], 300), np.zeros(16000), demo_samples]),
    }[fault]
    assert words(default_model, blocks(samples)) == DEMO_WORDS


def _masked(picture):
    pixels = picture.pixels.copy()
    pixels[len(pixels) * 11 // 20 :] = 200
    return replace(picture, pixels=pixels)


def _turned(picture):
    height, width = picture.pixels.shape
    return replace(picture, pixels=cv2.resize(picture.pixels, (width // 2, height)))


VIEWS = {
    "dark": lambda face: [replace(p, pixels=p.pixels // 25) for p in face],
    "lost mid-word": lambda face: [replace(p, pixels=p.pixels * (n % 23 < 12)) for n, p in enumerate(face)],
    "masked": lambda face: list(map(_masked, face)),
    "turned": lambda face: list(map(_turned, face)),
    "a poster": lambda face: [replace(p, pixels=face[0].pixels) for p in face],
    "uneven": lambda face: [p for n, p in enumerate(face) if n % 17 not in (1, 2, 5, 6, 7, 8, 9, 10, 11, 12, 13)],
    "10 fps": lambda face: [replace(p, stamp_ns=n * SECOND // 10) for n, p in enumerate(face[::3])],
    "60 fps": lambda face: [VideoFrame(n * SECOND // 60, face[n // 2].pixels) for n in range(2 * len(face))],
    "900 ms late": lambda face: shifted(face, 900 * MILLISECOND),
    "ends early": lambda face: face[:50],
    "changes size": lambda face: [*face[:40], *(replace(p, pixels=p.pixels[::2, ::2].copy()) for p in face[40:])],
}


@pytest.mark.parametrize("view", VIEWS)
def test_a_bad_view_is_no_worse_than_sound_alone(default_model, demo_samples, face, view):
    sound = blocks(demo_samples)
    with_view, alone = accepted(default_model, merged(sound, VIEWS[view](face))), accepted(default_model, sound)
    assert [(d.keyword, d.score) for d in with_view] == [(d.keyword, d.score) for d in alone]


@pytest.mark.parametrize("level", [0, 0.001, 0.05])
def test_a_mouth_that_moves_unheard_gives_no_command(default_model, face, level):
    assert words(default_model, merged(blocks(hiss(8, level, np.random.default_rng(0))), face)) == []


def test_barking_motors_and_other_sounds_give_no_keyword(default_model):
    events = [row["media"] for row in rows_of("noise") if row["kind"] != "ambience"]
    assert heard(default_model, 0.1 * noise.end_to_end(events[::2])) == []


@needs_flite
def test_the_500th_word_is_heard_as_well_as_the_first_and_memory_stays_level():
    take, pipeline = (
        said("stop")[8000 : 8000 + 640 * 22],
        Pipeline(load_model(keywords=["stop"]), modality=Modality.AUDIO),
    )

    def scores_of(rounds):
        chunks = (AudioChunk(n * len(take) * SECOND // 16000, 16000, n * len(take), take) for n in rounds)
        return [decision.score for chunk in chunks for decision in pipeline.push(chunk) if decision.accepted]

    scores = scores_of(range(440))
    tracemalloc.start()
    scores += scores_of(range(440, 470))
    before = tracemalloc.get_traced_memory()[0]
    scores += scores_of(range(470, 500))
    grown = tracemalloc.get_traced_memory()[0] - before
    tracemalloc.stop()
    assert len(scores) == 500
    assert scores[-1] == pytest.approx(scores[1], abs=0.5)
    assert grown < 50_000


@needs_flite
@pytest.mark.parametrize("pair", [("forward", "stop"), ("turn around", "forward"), ("stop", "stop")])
def test_two_commands_back_to_back_are_heard_in_order_once_each(default_model, pair):
    first, second = (said(text) for text in pair)
    assert heard(default_model, np.concatenate([first[:-8000], second[8000:]])) == list(pair)
