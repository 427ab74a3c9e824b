"""The commands that use a microphone, besides listen."""

import os
import subprocess
import sys

import numpy as np

from avkws.sources.media import MediaFile
from avkws.words.vocabulary_file import read_vocabulary
from support.commands import avkws
from support.data import rows_of


def test_enroll_prompts_for_each_take_and_refuses_a_bad_one(virtual_microphone, tmp_path):
    takes = [MediaFile(row["media"]).wave().samples for row in rows_of("phrases") if row["text"] == "jarvis"][:2]
    takes.insert(1, np.clip(100 * takes[0] / np.abs(takes[0]).max(), -1, 1))
    options = ["--takes", "2", "--microphone", "pulse", "--camera", "none", "--vocabulary", tmp_path / "words.yaml"]
    command, notices = [sys.executable, "-m", "avkws", "enroll", "butler", *options], ""
    with subprocess.Popen(
        command, env=os.environ | virtual_microphone.environment, stderr=subprocess.PIPE, text=True
    ) as enroll:
        for line in enroll.stderr:
            notices += line
            if "say the word" in line and takes:
                virtual_microphone.play(takes.pop(0))
    assert enroll.returncode == 0, notices
    assert "refused: it is clipped" in notices
    assert len(read_vocabulary(tmp_path / "words.yaml").keywords[0].takes) == 2


def test_doctor_passes_working_devices(virtual_microphone, unseen_rows):
    virtual_microphone.hiss()
    arguments = ["--microphone", "pulse", "--camera", unseen_rows[0]["media"]]
    result = avkws("doctor", *arguments, env=os.environ | virtual_microphone.environment)
    assert result.returncode == 0, result.stdout
    assert "360x288 at" in result.stdout
    assert "found a face" in result.stdout


def test_doctor_says_how_to_mend_what_it_finds(virtual_microphone):
    environment = os.environ | virtual_microphone.environment
    result = avkws("doctor", "--microphone", "pulse", "--camera", "/no/camera", "--model", "lost", env=environment)
    assert result.returncode == 1
    for cure in ("give a folder that holds model.json", "unmute the microphone", "plug it in"):
        assert cure in result.stdout
