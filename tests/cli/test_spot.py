import json
import os
import shutil

import numpy as np
import pytest
from scipy.signal import resample_poly

from avkws.model_store import BUNDLED
from avkws.sources.media import MediaFile
from support.commands import assert_one_line_error, avkws, spot
from support.data import DEMO, DEMO_WORDS, DIGITS, DIGITS_WORDS, PAPER
from support.files import write_media


def words(lines):
    return [line["keyword"] for line in lines]


def test_json_lines_name_the_file_as_given_and_each_file_starts_afresh():
    lines = spot(DEMO, DEMO)
    assert words(lines) == DEMO_WORDS * 2
    assert lines[:3] == lines[3:]
    assert all(line["file"] == str(DEMO) and line["accepted"] and 0 < line["end"] - line["start"] < 1 for line in lines)


def test_keywords_are_picked_and_come_back_as_written():
    assert words(spot(*PAPER, DIGITS, "--keywords", " Seven,SIX,", "--endpoint", "webrtc")) == ["SIX", "Seven"]


def test_candidates_add_rejected_ones_at_most_one_for_each_word_and_place(unseen_rows):
    lines = spot(*PAPER, "--candidates", unseen_rows[1]["media"])
    assert [line for line in lines if line["accepted"]] == spot(*PAPER, unseen_rows[1]["media"])
    assert not all(line["accepted"] for line in lines)
    for one in lines:
        twins = [
            o for o in lines if o["keyword"] == one["keyword"] and o["start"] < one["end"] and one["start"] < o["end"]
        ]
        assert twins == [one]


def test_other_containers_rates_and_names_give_the_same_words(demo_samples, tmp_path):
    forms = {
        "a b: é.WAV": (44100, 2),
        "b.flac": (48000, 1),
        "c.mp3": (44100, 1),  # PyAV 19.2 fails to write stereo MP3
        "d.m4a": (22050, 2),
        "e.mkv": (16000, 1),
    }
    for name, (rate, channels) in forms.items():
        write_media(tmp_path / name, resample_poly(demo_samples, rate, 16000), rate=rate, channels=channels)
    assert words(spot(*(tmp_path / name for name in forms))) == DEMO_WORDS * len(forms)


def test_a_video_with_no_face_is_spotted_by_sound_and_says_so(tmp_path):
    video = write_media(
        tmp_path / "wall.mkv", MediaFile(DIGITS).wave().samples, [np.full((120, 160), 90, np.uint8)] * 100
    )
    result = avkws("spot", *PAPER, video)
    assert [line.split()[1] for line in result.stdout.splitlines()] == DIGITS_WORDS
    assert "no face found; spotted by sound alone" in result.stderr


def test_without_the_landmark_model_it_says_how_to_get_it(unseen_rows):
    environment = os.environ | {"AVKWS_LANDMARK_MODEL": "/no/model.dat"}
    result = avkws("spot", *PAPER, unseen_rows[1]["media"], env=environment)
    assert result.returncode == 0
    assert "apt install libdlib-data" in result.stderr
    assert_one_line_error(
        avkws("spot", *PAPER, "--modality", "visual", unseen_rows[1]["media"], env=environment), "libdlib-data"
    )


def test_one_bad_file_does_not_lose_the_others_results():
    result = avkws("spot", "--json", "missing.wav", DEMO)
    assert result.returncode == 1
    assert words(map(json.loads, result.stdout.splitlines())) == DEMO_WORDS
    assert result.stderr == "avkws: error: missing.wav: no such file\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([*PAPER, DEMO, "--keywords", "banana"], "unknown keyword 'banana'"),
        ([DEMO, "--vocabulary", "missing.yaml"], "missing.yaml: No such file"),
        ([DEMO, "--modality", "visual"], "has no video"),
        ([DEMO, "--threshold-offset", "nan"], "must be a finite number"),
        ([DEMO.parent], "a folder, but not a rosbag2 bag"),
        ([__file__], "not a sound or video file"),
    ],
)
def test_bad_input_is_a_one_line_error(arguments, cause):
    assert_one_line_error(avkws("spot", *arguments), cause)


def test_a_damaged_model_is_a_one_line_error(tmp_path):
    (arrays,) = shutil.copytree(BUNDLED / "paper", tmp_path / "model").glob("*.npz")
    arrays.write_bytes(arrays.read_bytes()[:-100])
    assert_one_line_error(avkws("spot", "--model", tmp_path / "model", DEMO), "is damaged")


def test_a_video_and_a_timeline_are_drawn_and_replace_no_file(unseen_rows, tmp_path):
    arguments = [unseen_rows[0]["media"], "--keywords", "again,now,please,soon", "--candidates"]
    drawings = ["--video", tmp_path / "a.mp4", "--timeline", tmp_path / "a.svg"]
    assert spot(*arguments, *drawings) == spot(*arguments)
    assert len(pictures := list(MediaFile(tmp_path / "a.mp4").pictures())) >= 75
    assert pictures[50].pixels[:400].std() > 20
    assert unseen_rows[0]["text"].split()[-1] in (tmp_path / "a.svg").read_text()
    assert_one_line_error(avkws("spot", *arguments, *drawings), "exists already")


def test_a_word_that_occurs_only_in_conversation_gives_a_notice():
    result = avkws("spot", DEMO, "--keywords", "right")
    assert (result.returncode, result.stdout) == (0, "")
    assert "only in conversation" in result.stderr
