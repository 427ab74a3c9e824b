"""The signs that a phrase was said at a given place, and that pauses surround it."""

import numba
import numpy as np

from avkws.audio.encoder import AFTER_FRAMES, GAP, LIKENESS_SIZE, NO_WHOLE_WORD, PAUSE, PAUSE_FRAMES, QUIET
from avkws.kernels import kernel
from avkws.search.best_path import best_path
from avkws.typed.phrase import Phrase
from avkws.units import Floats, Integers
from avkws.words.phones import STATE_COUNT, UNIT_STATES, UNITS

SIGN_COUNT = 39
WHOLE_WORD_SIGN = 32  # the network's best log-odds for the whole word, or 0 if it does not know it
MIN_STATE_FRAMES = 1.3  # on average; a word squeezed further is the echo of one that has just ended
FLOOR = 1e-3  # the network's smaller probabilities say little
WORST_MATCH = -12.0  # and so do its worse matches with a word's embedding

# An accent or a poor microphone often swaps phones of one family.
_FAMILIES = (
    "P B,T D,K G,F V TH DH,S Z,SH ZH CH JH,M N NG,HH,IY IH Y EY,EH AE,AA AO AH AW AY,ER R,UW UH OW OY W L,silence"
)
_FAMILY_OF = np.array([[unit in family.split() for family in _FAMILIES.split(",")].index(True) for unit in UNITS])


def signs_of(phrase: Phrase, columns: Floats, first: int, end: int) -> Floats | None:
    """Shape (SIGN_COUNT,), for the rows `first` to `end` of the network's output. None if they are too few."""
    if end - first < MIN_STATE_FRAMES * len(phrase.states):
        return None
    whole_word = phrase.whole_word_column
    return _signs(
        np.ascontiguousarray(columns), first, end, phrase.states, phrase.may_rest, whole_word, phrase.embeddings
    )


@numba.njit(cache=True)
def _log(probability: float) -> float:
    return np.log(max(probability, 0.0) + FLOOR)


@numba.njit(cache=True)
def _chance(row: Floats, unit: int) -> float:
    total = 0.0
    for state in range(unit * UNIT_STATES, (unit + 1) * UNIT_STATES):
        total += np.exp(row[state])
    return total


@numba.njit(cache=True)
def _family_chance(row: Floats, unit: int) -> float:
    total = 0.0
    for other, family in enumerate(_FAMILY_OF):
        total += _chance(row, other) if family == _FAMILY_OF[unit] else 0.0
    return total


@numba.njit(cache=True)
def _path(rows: Floats, states: Integers, may_rest: Integers) -> tuple[Integers, Floats]:
    scores = rows[:, states]
    for state in np.flatnonzero(may_rest):
        scores[:, state] = np.maximum(scores[:, state], np.logaddexp(rows[:, GAP], rows[:, PAUSE]))
    return best_path(scores, np.arange(len(states)), np.zeros(0, np.int64)), scores


@numba.njit(cache=True)
def _phone_signs(rows: Floats, states: Integers, may_rest: Integers, path: Integers, scores: Floats) -> list[float]:
    count = len(states) // UNIT_STATES
    frames, fit, loose_fit, peak, clash = np.zeros((5, count))
    chance = masked = sureness = shortfall = 0.0
    for row, place, score in zip(rows, path, scores):  # noqa: B905  (Numba has no strict)
        own, silence, phone = _chance(row, states[place] // UNIT_STATES), _chance(row, 0), place // UNIT_STATES
        if may_rest[place] and silence > own and frames[phone] > 0:
            continue
        best = row[:STATE_COUNT].max()
        frames[phone] += 1
        fit[phone] += _log(own)
        loose_fit[phone] += _log(_family_chance(row, states[place] // UNIT_STATES))
        peak[phone] = max(peak[phone], own)
        clash[phone] += 1 - own - silence  # noise hides a phone as silence, but another word replaces it
        chance, masked, sureness, shortfall = (
            chance + own,
            masked + silence,
            sureness + best,
            shortfall + best - score[place],
        )
    total, fit, clash, peak = frames.sum(), fit / frames, clash / frames, np.log(peak + FLOOR)
    return [
        *(fit.mean(), fit.min(), np.sort(fit)[min(1, count - 1)], fit[0], fit[-1], peak.mean(), peak.min()),
        *((loose_fit / frames).mean(), (loose_fit / frames).min()),
        *(clash.mean(), clash.max(), chance / total, masked / total, sureness / total),
        *(shortfall / total, np.log1p(shortfall), 1 / np.sqrt(count), np.log(total / count), np.log(frames.max())),
        (frames <= UNIT_STATES).sum() / count,
        np.log1p(len(rows) - total),
    ]


@numba.njit(cache=True)
def _pause_signs(columns: Floats, first: int, end: int) -> list[float]:
    speech = np.zeros(2 * PAUSE_FRAMES)  # counted back from the word; before the stream there was none
    for back in range(min(first, len(speech))):
        speech[back] = 1 - _chance(columns[first - 1 - back], 0)
    last = columns[min(end + AFTER_FRAMES, len(columns)) - 1]
    return [
        *(_log(speech[:4].mean()), _log(speech[4:10].mean()), _log(speech[10:PAUSE_FRAMES].mean())),
        *(speech[4:PAUSE_FRAMES].max(), _log(speech[PAUSE_FRAMES:].mean())),
        *(_log(np.exp(last[PAUSE])), _log(np.exp(last[GAP])), _log(np.exp(last[QUIET])), _log(1 - _chance(last, 0))),
    ]


@numba.njit(cache=True)
def _whole_word_signs(columns: Floats, first: int, end: int, column: int) -> list[float]:
    rows = columns[max(first, end - AFTER_FRAMES) : end + AFTER_FRAMES]
    peaks = np.array([np.exp(rows[:, word].max()) for word in range(NO_WHOLE_WORD + 1, rows.shape[1] - LIKENESS_SIZE)])
    if not column:
        return [0.0, 0.0, 0.0, 0.0, _log(peaks.max())]
    own = peaks[column - NO_WHOLE_WORD - 1]
    peaks[column - NO_WHOLE_WORD - 1] = 0
    ever = np.exp(columns[first : end + AFTER_FRAMES, column].max())
    return [
        1.0,
        _log(own) - _log(1 - own),
        _log(ever) - _log(1 - ever),
        np.exp(rows[:, column]).mean(),
        _log(peaks.max()),
    ]


@numba.njit(cache=True)
def _embedding_signs(
    columns: Floats, first: int, path: Integers, may_rest: Integers, embeddings: Floats
) -> list[float]:
    """How well each word matches, about its end, what the network says has just ended."""
    peaks, held = np.full(len(embeddings), WORST_MATCH), 0.0
    for word, last_state in enumerate(np.append(np.flatnonzero(may_rest), len(may_rest) - 1)):
        entered, left = first + np.searchsorted(path, last_state), first + np.searchsorted(path, last_state + 1)
        rows = columns[min(entered, max(first, left - AFTER_FRAMES)) : left + AFTER_FRAMES]
        for row in rows:
            held = max(WORST_MATCH, (row[STATE_COUNT:NO_WHOLE_WORD] * embeddings[word]).sum())
            peaks[word] = max(peaks[word], held)
    return [peaks[-1], peaks.min(), peaks.mean(), held]


@kernel("(f4[:, ::1], i8, i8, i8[::1], b1[::1], i8, f4[:, ::1])")
def _signs(
    columns: Floats, first: int, end: int, states: Integers, may_rest: Integers, column: int, embeddings: Floats
) -> Floats:
    path, scores = _path(columns[first:end], states, may_rest)
    signs = _phone_signs(columns[first:end], states, may_rest, path, scores) + _pause_signs(columns, first, end)
    signs += _whole_word_signs(columns, first, end, column) + _embedding_signs(
        columns, first, path, may_rest, embeddings
    )
    return np.array(signs, np.float32)
