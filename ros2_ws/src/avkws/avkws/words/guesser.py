"""Guesses the pronunciation of a word from its letters."""

import zlib
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from avkws.units import Floats, Integers
from avkws.words.phones import Phones

LETTERS = " 'abcdefghijklmnopqrstuvwxyz"  # the space pads a word
LETTER_REACH = 5
REMEMBERED_SOUNDS = 4
BEAM = 6
CLOSE_RIVAL = 1.5  # a second guess is kept if its log-probability is within this of the first's


def is_held_out(word: str) -> bool:
    """One word in fifty is left for measuring the guesser."""
    return zlib.crc32(word.encode()) % 50 == 0


def letter_inputs(word: str) -> Integers:
    """Shape (letters, 2 * LETTER_REACH + 1): rows of the embedding table, one for each place and letter."""
    padded = np.pad([LETTERS.index(letter) for letter in word], LETTER_REACH)
    return sliding_window_view(padded, 2 * LETTER_REACH + 1) + len(LETTERS) * np.arange(2 * LETTER_REACH + 1)


def sound_inputs(recent: Integers, sound_count: int) -> Integers:
    """The rows for the last REMEMBERED_SOUNDS sounds, which follow the letters' rows."""
    return recent + len(LETTERS) * (2 * LETTER_REACH + 1) + sound_count * np.arange(REMEMBERED_SOUNDS)


@dataclass(frozen=True)
class Guesser:
    """A small network gives each letter its sound, from the letters around it and the sounds chosen before."""

    sounds: tuple[str, ...]  # none, one or two phones each; the first is none
    embeddings: Floats  # (inputs, hidden)
    hidden_weights: Floats  # (hidden, hidden)
    output_weights: Floats  # (hidden, sounds)

    def pronunciations(self, word: str) -> list[Phones]:
        chosen, scores = np.zeros((1, REMEMBERED_SOUNDS), int), np.zeros(1)
        for letters in letter_inputs(word):
            sounds = sound_inputs(chosen[:, -REMEMBERED_SOUNDS:], len(self.sounds))
            first = np.maximum(self.embeddings[letters].sum(axis=0) + self.embeddings[sounds].sum(axis=1), 0)
            logits = np.maximum(first @ self.hidden_weights, 0) @ self.output_weights
            extended = (scores[:, None] + logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)).ravel()
            best = np.argsort(-extended)[:BEAM]
            chosen = np.column_stack([chosen[best // len(self.sounds)], best % len(self.sounds)])
            scores = extended[best]
        close = chosen[scores >= scores[0] - CLOSE_RIVAL]
        guesses = (tuple(" ".join(self.sounds[sound] for sound in path).split()) for path in close)
        return [guess for guess in dict.fromkeys(guesses) if guess][:2]
