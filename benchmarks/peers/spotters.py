"""Each spotter, as a function from sound to scored candidates. Each imports its own libraries, which are large."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from avkws.evaluation.metrics import Detection
from avkws.fusion.distinct import distinct
from avkws.manifest import words_in
from avkws.model_store import load_model
from avkws.units import SAMPLE_RATE_HZ
from support.speech import decisions

Spotter = Callable[[np.ndarray], Iterable[Detection]]


def avkws(keywords: Sequence[str]) -> Spotter:
    model = load_model(keywords=keywords)
    return lambda samples: map(Detection.of, distinct(decisions(model, samples)))


def pocketsphinx(keywords: Sequence[str]) -> Spotter:
    from pocketsphinx import Decoder

    decoder = Decoder(lm=None, loglevel="FATAL")
    with tempfile.TemporaryDirectory() as folder:
        # So lenient a threshold leaves the choice to the scores.
        (listing := Path(folder, "keywords")).write_text("".join(f"{word} /1e-30/\n" for word in keywords))
        decoder.add_kws("listed", str(listing))
    decoder.activate_search("listed")

    def spot(samples: np.ndarray) -> Iterator[Detection]:
        # Its cost grows with an utterance's length, so it gets 15 s at a time, with 2 s to spare.
        for start_s in range(0, len(samples) // SAMPLE_RATE_HZ, 15):
            decoder.start_utt()
            decoder.process_raw(
                _pcm(samples[start_s * SAMPLE_RATE_HZ :][: 17 * SAMPLE_RATE_HZ]).tobytes(), full_utt=True
            )
            decoder.end_utt()
            for found in decoder.seg() or ():
                times_s = (start_s + frame / 100 for frame in (found.start_frame, found.end_frame))
                yield Detection(found.word.strip(), *times_s, found.prob, accepted=False)

    return lambda samples: _best_at_each_place(spot(samples))


def openwakeword(keywords: Sequence[str]) -> Spotter:
    """Its one model for any of our words was trained for "hey jarvis", and the recordings lack the "hey"."""
    import openwakeword

    assert list(keywords) == ["jarvis"]
    model, step = openwakeword.Model([openwakeword.models["hey_jarvis"]["model_path"]]), 1280

    def spot(samples: np.ndarray) -> Iterator[Detection]:
        for end in range(step, len(samples), step):
            (score,) = model.predict(_pcm(samples[end - step : end])).values()
            if score > 1e-4:
                yield Detection("jarvis", end / SAMPLE_RATE_HZ - 1, end / SAMPLE_RATE_HZ, float(score), score > 0.5)

    return lambda samples: _best_at_each_place(spot(samples))


def whisper() -> Callable[[np.ndarray], str]:
    """Transcribes one clip, whose place it must be told."""
    import torch
    from transformers import WhisperForConditionalGeneration, WhisperProcessor, logging

    logging.set_verbosity_error()  # it warns for every clip
    torch.set_num_threads(1)
    processor = WhisperProcessor.from_pretrained("openai/whisper-base")
    model = WhisperForConditionalGeneration.from_pretrained("openai/whisper-base")

    def transcribe(samples: np.ndarray) -> str:
        features = processor(samples, sampling_rate=SAMPLE_RATE_HZ, return_tensors="pt").input_features
        tokens = model.generate(features, language="en", task="transcribe", max_new_tokens=10)
        return " ".join(words_in(processor.decode(tokens[0], skip_special_tokens=True)))

    return transcribe


def _pcm(samples: np.ndarray) -> np.ndarray:
    return (np.clip(samples, -1, 1) * 32767).astype(np.int16)


def _best_at_each_place(detections: Iterable[Detection]) -> Iterator[Detection]:
    claimed: set[tuple[str, int]] = set()
    for one in sorted(detections, key=lambda detection: -detection.score):
        tenths = {(one.keyword, tenth) for tenth in range(round(10 * one.start_s), round(10 * one.end_s) + 1)}
        if claimed.isdisjoint(tenths):
            claimed |= tenths
            yield one
