"""Fits the projection in which taught words are compared."""

import numpy as np
from scipy.linalg import eigh

from avkws.audio.encoder import LEAD_FRAMES, PROJECTED_SIZE, STEP_FRAMES, Encoder, last_layer, silence_in
from avkws.audio.log_mel import log_mel
from avkws.evaluation import noise
from avkws.onnx_steps import Steps, session_of
from avkws.units import SAMPLE_RATE_HZ, Floats

EXCERPTS, EXCERPT_SAMPLES = 150, 6 * SAMPLE_RATE_HZ
NOISE_WEIGHT, RIDGE = 3.0, 0.02


def with_likeness(onnx: bytes, whole_words: tuple[str, ...], speech: np.ndarray, noises: np.ndarray) -> Encoder:
    """It keeps the directions in which speech varies most, for what noise does to it."""
    session, rng = session_of(onnx), np.random.default_rng(0)

    def heard(samples: Floats) -> tuple[Floats, Floats]:
        steps, spectra, hidden, silence = Steps(session), log_mel(samples), [], []
        for end in range(LEAD_FRAMES + STEP_FRAMES, len(spectra), STEP_FRAMES):
            outputs = steps.take(spectra[end - LEAD_FRAMES - STEP_FRAMES : end])
            hidden.append(last_layer(steps))
            silence.append(silence_in(outputs).reshape(len(hidden[-1]), -1).mean(axis=1))
        return np.concatenate(hidden[1:]), np.concatenate(silence[1:])  # the first describe the time before

    spoken, changes = [], []
    for number in range(EXCERPTS):
        talk = noise.excerpt(speech, EXCERPT_SAMPLES, rng).astype(np.float32)
        talk *= 0.05 / noise.speech_level(talk)
        added = noise.excerpt(noises, len(talk), rng) if number % 3 else noise.babble(speech, len(talk), rng)
        (clean, silence), (noisy, _) = heard(talk), heard(noise.add_noise(talk, added, rng.uniform(5, 20)))
        spoken.append(clean[silence < 0.5])
        changes.append((clean - noisy)[silence < 0.5])
    spread, change = (np.cov(np.concatenate(rows).T) for rows in (spoken, changes))
    ridge = RIDGE * spread.diagonal().mean() * np.eye(len(spread))
    directions = eigh(spread, spread + NOISE_WEIGHT * change + ridge)[1][:, -PROJECTED_SIZE:].astype(np.float32)
    return Encoder(onnx, whole_words, directions, -np.concatenate(spoken).mean(axis=0) @ directions)
