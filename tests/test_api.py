import re
import subprocess
import sys

import numpy as np
import pytest
from scipy.signal import resample_poly

from avkws.api import AvkwsError, Kind, Spotter
from support.commands import spot
from support.data import DEMO, DEMO_WORDS, REPOSITORY
from support.signals import random_slices


def test_a_file_gives_what_spot_gives():
    found = list(Spotter().spot(DEMO))
    assert [(k.keyword, k.start, k.end) for k in found] == [(e["keyword"], e["start"], e["end"]) for e in spot(DEMO)]
    assert [keyword.kind for keyword in found] == [Kind.OTHER, Kind.MOTION, Kind.STOP]


def test_a_stream_takes_integers_in_channels_at_any_rate_and_in_any_pieces(demo_samples, rng):
    speech = resample_poly(demo_samples, 3, 1) * 20000
    samples, stream = np.column_stack([0 * speech, speech]).astype(np.int16), Spotter().stream(48000)
    found = [keyword for part in random_slices(len(samples), rng) for keyword in stream.hear(samples[part])]
    assert [keyword.keyword for keyword in found + stream.finish()] == DEMO_WORDS


def test_what_is_no_sound_or_picture_is_named():
    stream = Spotter("stop").stream(16000, with_pictures=True)
    with pytest.raises(AvkwsError, match="must be floats"):
        stream.hear(["a"])
    with pytest.raises(AvkwsError, match="must be grey"):
        stream.see(np.zeros((4, 4, 3), np.uint8), 0)


def test_the_example_in_the_docs_runs():
    example = re.search("```python\n(.*?)```", (REPOSITORY / "docs" / "python.md").read_text(), re.DOTALL)[1]
    output = subprocess.check_output([sys.executable, "-c", example], cwd=REPOSITORY, text=True)
    assert [line.split()[0] for line in output.splitlines()] == ["left", "stop"]


def test_a_misused_stream_says_so(demo_samples):
    stream = Spotter(["stop"]).stream(16000)
    with pytest.raises(AvkwsError, match="from -1 to 1"):
        stream.hear(demo_samples[4000:8000] * 32767)
    with pytest.raises(AvkwsError, match="with_pictures"):
        stream.see(np.zeros((48, 64), np.uint8), 0)
    stream.finish()
    with pytest.raises(AvkwsError, match="finished"):
        stream.hear(demo_samples)
