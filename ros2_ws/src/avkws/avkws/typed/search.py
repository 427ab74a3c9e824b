"""Two-step spotting of typed words: phone HMMs propose, and the verifier re-scores."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from avkws.audio.encoder import AFTER_FRAMES, STEP_FRAMES, Encoder, Needs
from avkws.audio.meter import Meter
from avkws.events import Candidate, Evidence, Sense
from avkws.frames import Frames
from avkws.search.hmm import MAX_WORD_FRAMES, SenseModel
from avkws.search.proposer import Proposal
from avkws.search.search import Place, Search
from avkws.typed.commands import HOPELESS, MAX_TAIL_FRAMES, WORTH_REPORTING, CommandJudge, Verdict
from avkws.typed.cues import RHYTHM_FRAMES, RHYTHM_STEPS, SoundCues, rhythm_of
from avkws.typed.phrase import PHONE_LOOP, PhraseScorer, TaughtPhrase, Way
from avkws.units import END_OF_TIME, FRAME_NS, MILLISECOND, Floats, Integers
from avkws.words.phones import STATE_COUNT, UNIT_STATES
from avkws.words.vocabulary import Keyword

# A word is proposed unless it trails the filler by more than the first, plus the second for each phone.
ALLOWANCE, PHONE_ALLOWANCE = 12.0, 10.0
# A word is made of the phones that the filler has too, so at best it draws level. This makes its ratio peak at its end.
FRAME_BONUS = 0.4
CONTENDERS = 3  # only this many words that end together are verified, so that a long list costs little more
CLEARLY_BETTER = 1.0  # in log-odds
WITHIN_RESCUE = -4.0  # the lips may make a command of a word that scores this, so its rivals matter
# A word that uses less than this share of its allowance may be about to end. A stop or a taught word gets the second.
NEARLY_SAID, PERHAPS_NEARLY_SAID = 0.45, 0.6
AFTER_COMMAND_NS = 400 * MILLISECOND  # fusion times its wait for lagging lips by the progress of sound


@dataclass(frozen=True)
class PhraseSearch(SenseModel):
    """An HMM for each phrase, and a loop of all phones as the filler."""

    patience_ns: ClassVar[int] = AFTER_FRAMES * FRAME_NS
    max_word_frames: ClassVar[int] = MAX_WORD_FRAMES

    @classmethod
    def of(cls, phrases: Sequence[Way], labels: tuple[str, ...], /, **more: Any) -> Self:
        scorer = PhraseScorer(phrases, PHONE_LOOP, FRAME_BONUS)
        return cls(scorer.hmms(labels), scorer, entry_penalty=0.0, scale=1.0, **more)

    def proposal_floors(self) -> Floats:
        return -ALLOWANCE - PHONE_ALLOWANCE * np.diff(self.hmms.bounds)[: len(self.hmms.words)] / UNIT_STATES


@dataclass(frozen=True)
class TypedSense(PhraseSearch):
    encoder: Encoder
    judge: CommandJudge
    phrases: dict[str, tuple[Keyword, list[Way]]]  # by label, with each way to say it
    remarks: Callable[[], Iterable[str]]

    def notices(self) -> list[str]:
        return list(self.remarks())

    def texts_of(self, word: str) -> tuple[str, ...]:
        return self.phrases[word][0].phrases or (word,)


class TypedSearch(Search):
    def __init__(self, model: TypedSense, meter: Meter) -> None:
        super().__init__(Sense.AUDIO, model)
        self._meter = meter
        self._judge, self._phrases = model.judge, model.phrases
        self._numbers = {label: number for number, label in enumerate(model.phrases)}
        self._ways = [way for _, ways in model.phrases.values() for way in ways]
        self._floors = model.proposal_floors()
        # A taught word's ratio is on another scale.
        self._is_exempt = np.array(
            [k.stops or isinstance(way, TaughtPhrase) for k, ways in model.phrases.values() for way in ways]
        )
        self._unfinished: dict[Place, Verdict] = {}
        self._commands_ns: deque[int] = deque(maxlen=16)  # when the last ones were over
        self._nearly_said = self._floors * np.where(self._is_exempt, PERHAPS_NEARLY_SAID, NEARLY_SAID)
        self.needs = Needs(likeness=any(isinstance(way, TaughtPhrase) for way in self._ways))

    def push(self, frames: Frames, propose: bool = True) -> list[Candidate]:
        candidates = super().push(frames, propose)
        self.needs = Needs(self._expects_command(frames.end_ns), self.needs.likeness)
        return candidates

    def _expects_command(self, now_ns: int) -> bool:
        """To be wrong loses nothing: the command comes a step later."""
        if self._unfinished or (self._commands_ns and 0 <= now_ns - self._commands_ns[-1] < AFTER_COMMAND_NS):
            return True
        return bool((self._ratios.frames.values[-AFTER_FRAMES:] > self._nearly_said).any())

    def _candidates(self, proposals: list[Proposal]) -> list[Candidate]:
        """A word that begins like a command is judged again while a tail may follow it: "left, please"."""
        now_ns, found = self.history.end_ns if len(self.history) else 0, []
        for place, earlier in list(self._unfinished.items()):
            if not 0 <= now_ns - place.end_ns <= MAX_TAIL_FRAMES * FRAME_NS:
                del self._unfinished[place]
            elif (verdict := self._verdict(place)).as_command > max(0, earlier.as_command):
                self._unfinished[place] = verdict
                found.append(self._candidate(now_ns, place, verdict))
        for place, due_ns in self._places(self._contenders(proposals, now_ns)).items():
            if (verdict := self._verdict(place)).said >= WORTH_REPORTING:
                found.append(self._candidate(due_ns, place, verdict))
            if verdict.begun > max(0, verdict.as_command + CLEARLY_BETTER):
                self._unfinished[place] = verdict
        return found

    def _contenders(self, proposals: list[Proposal], now_ns: int) -> list[Proposal]:
        """Of each step's typed words, those that use the least of their allowance, and any stop."""
        places, kept = Counter[int](), set()
        for proposal in sorted(proposals, key=lambda p: p.ratio / self._floors[p.word]):
            step = (now_ns - proposal.due_ns + FRAME_NS // 2) // (STEP_FRAMES * FRAME_NS)
            places[step] += not self._is_exempt[proposal.word]
            if places[step] <= CONTENDERS or self._is_exempt[proposal.word]:
                kept.add(proposal)
        return [proposal for proposal in proposals if proposal in kept]

    def _rivals(self, end_ns: int) -> Integers:
        used = self._first_step_ratios(end_ns) / self._floors
        rivals = np.flatnonzero(used < 1)
        rivals = rivals[used[rivals].argsort()]
        return rivals[self._is_exempt[rivals] | (np.cumsum(~self._is_exempt[rivals]) <= CONTENDERS + 1)]

    def _candidate(self, stamp_ns: int, place: Place, verdict: Verdict) -> Candidate:
        if verdict.as_command > 0:
            self._commands_ns.append(stamp_ns)
        return Candidate(stamp_ns, *place, Sense.AUDIO, self._with_rivals(place, verdict), self.words_id)

    def evidence(self, place: Place) -> Evidence | None:
        # How much more sound has come by now depends on the other sense's delay, so none of it is read.
        verdict = self._verdict(place, frames_after=AFTER_FRAMES - 1)
        return self._with_rivals(place, verdict, AFTER_FRAMES - 1) if verdict.said > HOPELESS else None

    def _verdict(self, place: Place, frames_after: int = MAX_TAIL_FRAMES) -> Verdict:
        (keyword, ways), stretch = self._phrases[place.keyword], self._stretch(place, frames_after)
        last_ns = max((stamp_ns for stamp_ns in self._commands_ns if stamp_ns <= place.start_ns), default=-END_OF_TIME)
        since = int(self.history.stamps_ns.searchsorted(last_ns))
        return max(self._judge.verdict(keyword, phrase, *stretch, since) for phrase in ways)

    def _with_rivals(self, place: Place, verdict: Verdict, frames_after: int = AFTER_FRAMES) -> Evidence:
        columns, first, end = self._stretch(place, frames_after)

        ratios = [HOPELESS] * len(self._numbers)
        # A doubtful stop is still a stop.
        if verdict.as_command > WITHIN_RESCUE and not self._phrases[place.keyword][0].stops:
            starts = {first, verdict.first}  # a rival may take in the lead-in too: "selection" is not "slow action"
            for hmm in self._rivals(place.end_ns):
                number, way = self._numbers[self._model.hmms.words[hmm]], self._ways[hmm]
                odds = (float(self._judge.log_odds(way, columns, start, end)[verdict.pauses]) for start in starts)
                ratios[number] = max(ratios[number], *odds)
        ratios[self._numbers[place.keyword]] = verdict.as_command
        sureness = float(np.exp(columns[first:end, :STATE_COUNT].max(axis=1)).mean())
        cues = SoundCues(verdict.said, *self._meter.levels_db(place.start_ns, place.end_ns))
        recent = columns[max(0, end - RHYTHM_STEPS * RHYTHM_FRAMES) : end, :STATE_COUNT]
        return Evidence(tuple(ratios), sureness, cues, rhythm_of(np.exp(recent)))

    def _stretch(self, place: Place, frames_after: int) -> tuple[Floats, int, int]:
        edges_ns = [place.start_ns - FRAME_NS // 2, place.end_ns - FRAME_NS // 2]  # this absorbs the stamps' drift
        first, end = self.history.stamps_ns.searchsorted(edges_ns).tolist()
        return self.history.values[: end + frames_after], first, end
