from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from avkws.audio.encoder import LIKENESS, EncoderStream, Needs
from avkws.audio.spotter import AudioSpotter
from avkws.evaluation import noise
from avkws.events import Modality
from avkws.frames import join
from avkws.model_store import load_model
from avkws.pipeline import Pipeline
from avkws.sources.media import MediaFile
from avkws.units import FRAME_NS, MILLISECOND, SECOND
from avkws.words.phones import STATE_COUNT
from support.data import DATA, DEMO_WORDS, rows_of
from support.signals import hiss, random_chunks
from support.speech import decisions, heard
from support.streams import blocks


def test_the_network_describes_every_frame_once_and_never_looks_further_than_160_ms(default_model, demo_samples, rng):
    def encoded(samples):
        stream = EncoderStream(default_model.audio.encoder)
        return join(*map(stream.push, blocks(samples)), stream.flush())

    cut = int(rng.integers(30, 200))
    whole, early = encoded(demo_samples[:40000]), encoded(demo_samples[: cut * 160])
    assert_array_equal(whole.stamps_ns[:250], np.arange(250) * FRAME_NS)
    assert_array_equal(early.values[: cut - 15], whole.values[: cut - 15])


def test_chunk_size_and_the_clocks_origin_change_no_decision(default_model, demo_samples, rng):
    shift_ns = 1_700_000_000 * SECOND + 123
    moved = Pipeline(default_model).run(random_chunks(demo_samples, rng, start_ns=shift_ns))
    found = [replace(d, start_ns=d.start_ns - shift_ns, end_ns=d.end_ns - shift_ns) for d in moved]
    assert found == decisions(default_model, demo_samples) != []


def test_a_command_comes_within_200_ms_of_its_end(default_model, demo_samples, rng):
    pipeline, samples = (
        Pipeline(default_model, modality=Modality.AUDIO),
        np.pad(demo_samples, (int(rng.integers(2560)), 0)),
    )
    waits = [block.end_ns - d.end_ns for block in blocks(samples) for d in pipeline.push(block) if d.accepted]
    assert len(waits) == len(DEMO_WORDS)
    assert max(waits) <= 200 * MILLISECOND


@pytest.mark.parametrize("gain", [0.02, 0.2])
def test_the_microphones_gain_does_not_matter(default_model, demo_samples, gain):
    assert heard(default_model, demo_samples * gain) == DEMO_WORDS


def test_a_file_that_ends_with_its_word_and_a_recording_that_loops(default_model, demo_samples):
    end_ns = next(d.end_ns for d in decisions(default_model, demo_samples) if d.accepted)
    assert heard(default_model, demo_samples[: end_ns * 16000 // SECOND]) == DEMO_WORDS[:1]
    twice = Pipeline(default_model).run(blocks(demo_samples) * 2)
    assert [decision.keyword for decision in twice if decision.accepted] == DEMO_WORDS * 2


@pytest.mark.parametrize(
    ("corpus", "keywords"),
    [("commands", ["left", "right", "stop", "go", "yes", "no"]), ("phrases", ["computer", "jarvis", "view glass"])],
)
def test_new_speakers_are_heard_and_other_words_are_not(corpus, keywords):
    model = load_model(keywords=keywords)
    rows = rows_of(corpus)[::9]
    results = [(row["text"], heard(model, MediaFile(row["media"]).wave().samples)) for row in rows]
    assert np.mean([found == [text] for text, found in results if text in keywords]) >= 0.8
    assert np.mean([found not in ([], [text]) for text, found in results]) <= 0.03


def test_talk_and_noise_give_no_command(default_model):
    files = [row["media"] for corpus in ("librispeech", "speechocean") for row in rows_of(corpus)[::60]]
    assert (
        heard(default_model, 0.05 * noise.end_to_end([*files, *sorted((DATA / "noise" / "dev").iterdir())[::4]])) == []
    )


def test_two_steps_at_once_describe_the_sound_as_single_steps_do(default_model, demo_samples, rng):
    def encoded(is_hasty):
        stream = EncoderStream(default_model.audio.encoder, lambda: Needs(haste=is_hasty()))
        return join(*map(stream.push, blocks(demo_samples)), stream.flush())

    single, mixed = encoded(lambda: True), encoded(lambda: rng.random() < 0.3)
    assert_array_equal(mixed.stamps_ns, single.stamps_ns)
    assert np.abs(np.exp(mixed.values[:, :STATE_COUNT]) - np.exp(single.values[:, :STATE_COUNT])).sum(1).mean() < 0.05
    assert (mixed.values[:, LIKENESS] * single.values[:, LIKENESS]).sum(axis=1).min() > 0.98


def test_in_a_quiet_room_steps_go_in_pairs_and_there_is_still_a_report_for_each(default_model, rng):
    spotter = AudioSpotter(default_model, Modality.AUDIO)
    reports = [(b.end_ns, batch.stamp_ns) for b in blocks(hiss(5, 0.001, rng)) for batch in spotter.push(b)]
    times_ns, reached_ns = np.array(reports)[10:].T
    assert set(np.diff(times_ns)) == {80 * MILLISECOND}
    assert set(np.diff(reached_ns)) == {0, 160 * MILLISECOND}
