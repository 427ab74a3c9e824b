"""Synthetic speech, and what a model makes of sound."""

import shutil
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from avkws.events import AudioChunk, Modality
from avkws.pipeline import Pipeline
from avkws.sources.media import MediaFile
from avkws.training.neural.voices import speak

UNTRAINED_VOICE = "flite:awb"
needs_flite = pytest.mark.skipif(not shutil.which("flite"), reason="needs Flite")


@cache
def said(text, voice=UNTRAINED_VOICE, slowness=1.0):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "said.wav")).write_bytes(speak(voice, text, slowness))
        return np.pad(MediaFile(file).wave().samples, 8000)


def decisions(model, samples):
    return list(Pipeline(model, modality=Modality.AUDIO).run([AudioChunk(0, 16000, 0, samples)]))


def heard(model, samples):
    return [decision.keyword for decision in decisions(model, samples) if decision.accepted]
