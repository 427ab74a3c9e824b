"""Synthetic speech, for the keywords and requests that no corpus holds."""

import io
import subprocess
import tempfile
import wave
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from avkws.files import write_whole
from avkws.manifest import Recording, words_in
from avkws.training.jobs import in_parallel
from avkws.words.dictionary import the_dictionary
from avkws.words.requests import LEAD_INS, TAILS
from avkws.words.vocabulary_file import read_vocabulary

# Takes for each voice. Piper's cori and Flite's awb are left for the benchmarks.
TRAINING_VOICES = {
    "piper:en_US-ljspeech-medium": 400,
    "piper:en_US-john-medium": 400,
    "flite:slt": 250,
    "flite:rms": 250,
    "flite:kal16": 150,
    **{
        f"espeak:{accent}+{variant}": 25
        for accent in ("en-us", "en-gb", "en-gb-x-rp")
        for variant in ("m1", "m2", "m3", "m7", "f1", "f2", "f4", "klatt")
    },
}


def synthetic_recordings(folder: Path, left_out: frozenset[str]) -> list[Recording]:
    rng = np.random.default_rng(0)
    keywords = [phrase for keyword in read_vocabulary().keywords for phrase in keyword.phrases] + ["up", "down"]
    others = [word for word in the_dictionary() if word.isalpha() and 2 < len(word) < 8 and word not in left_out]
    jobs = [
        (voice, _text(keywords, others, rng), rng.uniform(0.8, 1.3))
        for voice, takes in TRAINING_VOICES.items()
        for _ in range(takes)
    ]

    def record(number: int) -> Recording:
        voice, text, slowness = jobs[number]
        if not (path := folder / f"{number}-{'-'.join(words_in(text))}.wav").exists():
            write_whole(path, speak(voice, text, slowness))
        return Recording(path, voice, words_in(text), on_task=False)

    return in_parallel("Synthesising", record, range(len(jobs)))


def _text(keywords: Sequence[str], others: Sequence[str], rng: np.random.Generator) -> str:
    """Other words come as often as keywords, or a synthetic voice would be a sign of one."""
    word = rng.choice(keywords) if rng.random() < 0.5 else others[int(rng.integers(len(others)))]
    lead_ins = rng.choice(LEAD_INS, rng.choice(3, p=[0.5, 0.3, 0.2]))
    return " ".join([*lead_ins, word, *rng.choice(TAILS, int(rng.random() < 0.2))]) + str(rng.choice([".", "!"]))


def speak(voice: str, text: str, slowness: float = 1.0) -> bytes:
    """A WAV file. `voice` is an engine and one of its voices, as in TRAINING_VOICES."""
    engine, name = voice.split(":")
    if engine == "piper":
        return _piper(name)(text, slowness)
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        commands = {
            "flite": ["flite", "-voice", name, "--setf", f"duration_stretch={slowness}", "-t", text, "-o", file.name],
            "espeak": ["espeak-ng", "-v", name, "-s", str(round(160 / slowness)), "-w", file.name, text],
        }
        subprocess.run(commands[engine], check=True)
        return Path(file.name).read_bytes()


@cache
def _piper(name: str) -> Callable[[str, float], bytes]:
    # Imported here so that the other engines work without these packages.
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice, SynthesisConfig

    path = f"en/{name.replace('-', '/')}/{name}.onnx"
    voice = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", file) for file in (path, f"{path}.json")))

    def say(text: str, slowness: float) -> bytes:
        with wave.open(content := io.BytesIO(), "wb") as file:
            voice.synthesize_wav(text, file, SynthesisConfig(length_scale=slowness))
        return content.getvalue()

    return say
