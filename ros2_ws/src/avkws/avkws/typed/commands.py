"""Judges whether a keyword was said, and said as a command: alone, or in a short request."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from avkws.audio.encoder import AFTER_FRAMES, PAUSE_FRAMES, silence_in
from avkws.typed.phrase import Phrase, TaughtPhrase, Way
from avkws.typed.side_words import SideWords, Span
from avkws.typed.signs import WHOLE_WORD_SIGN, signs_of
from avkws.typed.verifier import Pauses, Verifier
from avkws.units import Floats
from avkws.words.requests import ASKING, IDIOMS, LIKE_TAILS, NOT_LEAD_INS, UNFINISHED
from avkws.words.vocabulary import Keyword

HOPELESS = -20.0
WORTH_REPORTING, WORTH_READING_AROUND = -6.0, -1.0  # log-odds of having been said at all
MAX_LEAD_FRAMES, MAX_TAIL_FRAMES = 250, 120
SILENT_SHARE = 0.75  # of a pause's frames
# Log-odds in favour of a request: beside a keyword its words are likelier than in the talk that the verifier knows.
LEAD_IN_CREDIT, TAIL_CREDIT, REQUEST_CREDIT = 5.0, 3.0, 1.0
CLEAR_LEAD_IN = LEAD_IN_CREDIT - 1  # after a doubtful one, the keyword must end its sentence
RUN_ON_DOUBT = 1.5
MAX_TAILS = 2
# A phrase that is over too soon may be only its first word: "turn around" in the "turn" of "turn left".
HASTE_DOUBTS = ((4.0, 6.5), (4.0, 0.0))  # from these frames for each phone to these log-odds
# The verifier's rivals for a long phrase share whole words with it, which few real ones do.
PHONE_CREDITS = ((3, 8), (0.0, 1.8))  # from these numbers of phones to these log-odds
WHOLE_WORD_CREDIT = 0.4  # it also trusts the whole-word column less than lone commands warrant
# Soon after other talk, a lone word is likelier to be part of it.
TALK_REACH_FRAMES, SURE_SPEECH = 300, 0.8
TALK_DOUBTS = ((50, 130), (0.0, 2.5))  # from these numbers of frames of speech to these log-odds
TAUGHT_DOUBT = 2  # times that, since nothing tells a taught word from a similar one in talk


class Verdict(NamedTuple):
    """The first three are log-odds."""

    as_command: float
    begun: float  # as a command, should a tail follow
    said: float
    pauses: Pauses  # those that `as_command` rests on
    first: int  # the row at which the request begins


class _Side(NamedTuple):
    """One account of what comes before or after a keyword."""

    pause: Pauses
    words: Sequence[Way] = ()
    log_odds: float = np.inf
    doubt: float = 0.0
    first: int | None = None  # the row at which its words begin


_ANYTHING = _Side(Pauses.ANY)
_NO_CHANCE = np.full(Pauses.AROUND + 1, HOPELESS)


def _beginnings(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(text[:end] for text in texts for end, sign in enumerate(text) if sign == " ")


_OFTEN_UNFINISHED = _beginnings(ASKING) | {*ASKING, *UNFINISHED}


class CommandJudge:
    def __init__(
        self, verifier: Verifier, lead_ins: Sequence[SideWords], tails: SideWords, keyword_texts: frozenset[str]
    ) -> None:
        self._verifier, self._lead_ins, self._tails = verifier, lead_ins, tails
        self._keyword_texts, self._keyword_beginnings = keyword_texts, _beginnings(keyword_texts)

    def log_odds(self, phrase: Way, columns: Floats, first: int, end: int, is_keyword: bool = True) -> Floats:
        """For each value of `Pauses`."""
        if isinstance(phrase, TaughtPhrase):
            odds = phrase.template.log_odds(columns, first, end)
            return _NO_CHANCE if odds is None else np.maximum(odds - LEAD_IN_CREDIT / 2 * (not is_keyword), HOPELESS)
        if (signs := signs_of(phrase, columns, first, end)) is None:
            return _NO_CHANCE
        credit = _phone_credit(phrase.phone_count) + WHOLE_WORD_CREDIT * float(signs[WHOLE_WORD_SIGN])
        return self._verifier.log_odds(signs) + np.float64(credit * is_keyword)

    def verdict(self, keyword: Keyword, phrase: Way, columns: Floats, first: int, end: int, since: int) -> Verdict:
        """Speech before the row `since` belongs to an earlier command, and is not talk."""
        odds = self.log_odds(phrase, columns, first, end).tolist()
        if odds[Pauses.ANY] < WORTH_REPORTING:
            return Verdict(odds[Pauses.AROUND], HOPELESS, odds[Pauses.ANY], Pauses.AROUND, first)

        haste = 0.0
        if isinstance(phrase, Phrase) and len(phrase.spoken) > 1:
            haste = float(np.interp((end - first) / phrase.phone_count, *HASTE_DOUBTS))

        def weighed(before: _Side, after: _Side) -> tuple[float, Pauses, int]:
            pauses = before.pause | after.pause
            own = odds[pauses] - haste + (_request_credit(keyword, after) if before.words else 0.0)
            doubt = before.doubt / 2 if keyword.stops else before.doubt  # a missed stop is the worse mistake
            doubt *= TAUGHT_DOUBT if isinstance(phrase, TaughtPhrase) else 1
            return (
                min(own, before.log_odds, after.log_odds) - doubt,
                pauses,
                first if before.first is None else before.first,
            )

        alone = _ANYTHING if keyword.anywhere else _Side(Pauses.BEFORE, doubt=_doubt(columns[since:first]))
        befores, afters = [alone], [_Side(Pauses.AFTER)]
        if odds[Pauses.ANY] > WORTH_READING_AROUND:
            befores += [
                side for known in self._lead_ins for side in self._lead_in(known, phrase, columns, first, since)
            ]
        begun = max(weighed(before, _Side(Pauses.ANY))[0] for before in befores)
        if begun > WORTH_READING_AROUND:
            afters += self._tail(phrase, columns, end)
        accounts = list(product(befores, afters))
        accounts += [(before, _ANYTHING) for before in befores if self._may_go_on(keyword, phrase, before)]
        as_command, pauses, opening = max(weighed(*account) for account in accounts)
        return Verdict(as_command, begun, odds[Pauses.ANY], pauses, opening)

    def _may_go_on(self, keyword: Keyword, phrase: Way, before: _Side) -> bool:
        """Whether the keyword counts whatever follows it."""
        if keyword.stops:
            return True
        if phrase.text in self._keyword_beginnings:
            return False
        is_asked_for = before.log_odds > CLEAR_LEAD_IN and any(word.text in ASKING for word in before.words)
        return keyword.anywhere or (phrase.text not in _OFTEN_UNFINISHED and (len(phrase.spoken) > 1 or is_asked_for))

    def _lead_in(self, known: SideWords, phrase: Way, columns: Floats, first: int, since: int) -> list[_Side]:
        if (pause := _last_pause(columns, first)) is None or not (run := known.read(columns, pause, first)):
            return []
        phrases = [span.phrase for span in run]
        words = [word for lead_in in phrases for word in lead_in.text.split()]
        longer = (" ".join([*words[start:], phrase.text]) for start in range(len(words)))
        if not self._keyword_texts.isdisjoint(longer) or any(word.text in NOT_LEAD_INS for word in phrases):
            return []
        if phrase.text in LIKE_TAILS and phrases[-1].text in self._keyword_texts:
            return []
        log_odds = self._weakest(run, columns, Pauses.BEFORE) + LEAD_IN_CREDIT
        return [_Side(Pauses.ANY, phrases, log_odds, _doubt(columns[since : run[0].first]), run[0].first)]

    def _tail(self, phrase: Way, columns: Floats, end: int) -> list[_Side]:
        run = self._tails.read(columns, end, heard := min(len(columns), end + MAX_TAIL_FRAMES))
        is_over = 0 < len(run) <= MAX_TAILS and run[-1].end + AFTER_FRAMES <= heard
        if not is_over or f"{phrase.text} {run[0].phrase.text}" in IDIOMS:
            return []
        return [_Side(Pauses.ANY, log_odds=self._weakest(run, columns, Pauses.AFTER) + TAIL_CREDIT)]

    def _weakest(self, run: Sequence[Span], columns: Floats, pause: Pauses) -> float:
        """Each phrase must hold up by itself, since among all the runs of a list some fit any talk on the whole."""
        outer = run[0] if pause is Pauses.BEFORE else run[-1]
        odds = {span: self.log_odds(span.phrase, columns, span.first, span.end, is_keyword=False) for span in run}
        return min(float(odds[span][pause if span is outer else Pauses.ANY]) for span in run)


@cache
def _phone_credit(phone_count: int) -> float:
    return float(np.interp(phone_count, *PHONE_CREDITS))


def _request_credit(keyword: Keyword, after: _Side) -> float:
    """A word that the sentence runs on from may be one more lead-in, half heard: "play" in "could you please"."""
    if keyword.stops or after.pause:
        return REQUEST_CREDIT
    return -RUN_ON_DOUBT if after is _ANYTHING else 0.0


def _doubt(earlier: Floats) -> float:
    return float(np.interp(np.count_nonzero(silence_in(earlier[-TALK_REACH_FRAMES:]) < 1 - SURE_SPEECH), *TALK_DOUBTS))


def _last_pause(columns: Floats, before: int) -> int | None:
    """The row at which it begins, if that is within a lead-in's reach. The stream begins with one."""
    reach = max(0, before - MAX_LEAD_FRAMES)
    silence = np.cumsum(silence_in(columns[reach:before]))
    pauses = np.flatnonzero(silence[PAUSE_FRAMES:] - silence[:-PAUSE_FRAMES] > SILENT_SHARE * PAUSE_FRAMES)
    return reach + int(pauses[-1]) if len(pauses) else None if reach else 0
