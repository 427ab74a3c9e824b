import os
import signal
import subprocess
import sys

import numpy as np
import pytest

from support.commands import assert_one_line_error, avkws
from support.data import DEMO_WORDS, DIGITS_WORDS, PAPER


@pytest.mark.parametrize(
    ("options", "sound", "words"), [((), "demo_samples", DEMO_WORDS), (PAPER, "digit_samples", DIGITS_WORDS)]
)
def test_listen_prints_what_is_said_into_the_microphone(virtual_microphone, request, options, sound, words):
    command = [sys.executable, "-m", "avkws", "listen", *options, "--microphone", "pulse", "--camera", "/no/camera"]
    environment = os.environ | virtual_microphone.environment
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as listen:
        try:
            assert "listening" in listen.stderr.readline()
            assert "cannot open the camera" in listen.stderr.readline()
            virtual_microphone.play(np.pad(request.getfixturevalue(sound), 2 * 16000))
            listen.send_signal(signal.SIGINT)
            output, notices = listen.communicate(timeout=20)
        finally:
            listen.kill()
    assert [line.split()[0] for line in output.splitlines()] == words
    assert "Traceback" not in notices


def test_a_missing_microphone_is_a_one_line_error():
    assert_one_line_error(avkws("listen", "--microphone", "no such device"), "Input devices:")
