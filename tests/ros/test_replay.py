import math
import os
import signal
import subprocess
from pathlib import Path

import pytest

from avkws.messages import nanoseconds
from avkws_ros import topics
from support import graph
from support.commands import spot
from support.data import DEMO, DEMO_WORDS, PAPER, REPOSITORY, TEST_WORDS, count_hits, grid_rows
from support.files import BAG_START_NS, end_to_end, write_bag

# On a busy machine, skipped pictures would change the scores.
RUN = [*graph.RUN, "--params-file", Path(__file__).with_name("patient.yaml")]


def assert_same_as_spot(listener, *arguments):
    expected = spot(*arguments)
    assert expected
    assert listener.timed_keywords() == [(line["keyword"], line["start"], line["end"]) for line in expected]
    assert [message.score for message in listener.keywords] == pytest.approx([e["score"] for e in expected], abs=1e-3)


@pytest.mark.parametrize(("storage", "first", "options"), [("mcap", 0, ["--separate"]), ("sqlite3", 1, [])])
def test_a_bag_of_unseen_speakers_comes_out_on_keywords(listener, unseen_rows, tmp_path, storage, first, options):
    stream, truth = end_to_end(unseen_rows[first::14])
    bag = write_bag(tmp_path / "bag", stream, storage)
    rejected = listener.collect(topics.REJECTED)
    before_ns = listener.node.get_clock().now().nanoseconds
    listener.play([*RUN, *PAPER, "--input", bag, *options])

    found, wanted = listener.timed_keywords(), [word for word in truth if word[0] in TEST_WORDS]
    assert count_hits(found, wanted) >= len(wanted) / 3
    assert count_hits(found, truth) >= len(found) - 1
    assert_same_as_spot(listener, *PAPER, bag)
    for message in listener.keywords:
        assert before_ns < nanoseconds(message.start) < nanoseconds(message.end) < nanoseconds(message.header.stamp)
        assert 0 < message.audio_weight <= 1
        assert 0 < message.confidence <= 1
        assert min(message.audio_reliability, message.visual_reliability) > 0
    assert {"below_threshold", "duplicate"} <= {message.reason for message in rejected}
    assert {message.candidate.proposed_by for message in rejected} == {"audio", "visual"}


@pytest.mark.parametrize("chunk_ms", [7, 330])
def test_a_video_gives_what_spot_gives_whatever_the_chunk_size(listener, unseen_rows, chunk_ms):
    video = unseen_rows[1]["media"]
    listener.play([*RUN, *PAPER, "--input", video, "--ros-args", "-p", f"chunk_ms:={chunk_ms}"])
    assert_same_as_spot(listener, *PAPER, video)


def test_separate_nodes_fuse_typed_words_as_spot_does_though_one_is_held_up(listener, unseen_rows):
    options = ["--keywords", "again,now,please,soon,zero,five,seven"]
    rejected = listener.collect(topics.REJECTED)
    with graph.started([*RUN, "--input", unseen_rows[1]["media"], "--separate", *options]) as process:
        listener.spin_until(lambda: listener.starts)
        os.kill(visual_spotter := graph.processes_of(process)["visual_spotter"], signal.SIGSTOP)
        listener.spin_for(2.5)
        os.kill(visual_spotter, signal.SIGCONT)
        listener.spin_until(lambda: process.poll() is not None)
        listener.spin_for(0.2)
    found = [*listener.keywords, *(message.candidate for message in rejected)]
    expected = spot("--candidates", unseen_rows[1]["media"], *options)
    assert {message.proposed_by for message in found} == {"audio", "visual"}
    for line in expected:
        assert any(m.keyword == line["keyword"] and m.score == pytest.approx(line["score"], abs=1e-3) for m in found)


def test_separate_nodes_run_three_stream_fusion_as_spot_does(listener, small_model, tmp_path):
    stream, truth = end_to_end([row for row in grid_rows("dev") if row["speaker"] == "s1"][:32:8])
    bag, model = write_bag(tmp_path / "bag", stream), small_model("three-stream")
    listener.play([*RUN, "--input", bag, "--model", model, "--separate"])
    assert count_hits(listener.timed_keywords(), truth) >= 2
    assert_same_as_spot(listener, bag, "--model", model)
    assert all(k.score not in (k.audio_score, k.visual_score) for k in listener.keywords)


def test_nothing_is_lost_at_the_start_while_separate_nodes_find_each_other(listener, tmp_path):
    (file := tmp_path / "words.yaml").write_text("keywords: {rescue: {phrases: [save me, help]}, right: , left: }")
    words = ["--vocabulary", file, "--keywords", "Rescue,right,come here,zorblat"]
    rejected = listener.collect(topics.REJECTED)
    output = listener.play([*RUN, "--input", DEMO, "--separate", *words])
    assert_same_as_spot(listener, DEMO, *words)
    assert [message.keyword for message in listener.keywords] == ["Rescue", "come here"]
    assert ("right", "in_talk") in {(message.candidate.keyword, message.reason) for message in rejected}
    assert "'zorblat' is not in the dictionary" in output
    assert listener.timed_keywords()[0][1] < 0.6
    assert math.isnan(listener.keywords[0].visual_score)


def test_the_demo_prints_its_words():
    with_script = subprocess.run([REPOSITORY / "avkws", "demo"], capture_output=True, text=True, timeout=300)
    assert with_script.returncode == 0, with_script.stderr
    assert [line.split()[0] for line in with_script.stdout.splitlines()] == DEMO_WORDS


def test_topics_follow_a_namespace_and_sim_time_keeps_a_bags_stamps(listener, tmp_path):
    stream, _ = end_to_end([{"media": DEMO, "words": []}])
    bag = write_bag(tmp_path / "bag", stream)
    keywords = listener.collect(topics.KEYWORDS, namespace="/robot")
    listener.play([*RUN, "--input", bag, "--ros-args", "-r", "__ns:=/robot", "-p", "use_sim_time:=true"])
    assert listener.keywords == []
    assert [nanoseconds(k.start) for k in keywords] == [BAG_START_NS + round(e["start"] * 1e9) for e in spot(bag)]
    assert len(keywords) == len(DEMO_WORDS)
