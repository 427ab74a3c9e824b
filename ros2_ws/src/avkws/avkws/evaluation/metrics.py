"""Measures of a spotter, from its candidates and the true words."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from avkws.evaluation.references import Word
from avkws.events import Decision
from avkws.units import SECOND, Floats

MATCH_SLACK_S = 0.15  # a candidate's midpoint may lie this far outside its word
MERIT_RATES = range(1, 11)  # false alarms per keyword-hour
RESAMPLES = 1000
NOTHING, UNKNOWN = "(nothing)", "(unknown)"


@dataclass(frozen=True)
class Detection:
    keyword: str
    start_s: float
    end_s: float
    score: float
    accepted: bool

    @classmethod
    def of(cls, decision: Decision, origin_ns: int = 0) -> "Detection":
        start_s, end_s = ((stamp_ns - origin_ns) / SECOND for stamp_ns in (decision.start_ns, decision.end_ns))
        return cls(decision.keyword, start_s, end_s, decision.score, decision.accepted)

    def lies_in(self, word: Word, slack_s: float = MATCH_SLACK_S) -> bool:
        return word.start_s - slack_s <= (self.start_s + self.end_s) / 2 <= word.end_s + slack_s


@dataclass(frozen=True)
class Outcome:
    """One recording under one condition."""

    duration_s: float
    words: Sequence[Word]
    detections: Sequence[Detection]

    @property
    def accepted(self) -> list[Detection]:
        return [detection for detection in self.detections if detection.accepted]


@dataclass(frozen=True)
class Estimate:
    """A value, and its 95% bootstrap interval over recordings."""

    value: float
    low: float
    high: float


def allowed_false_alarms(keyword_hours: float) -> list[int]:
    """At each of the figure of merit's rates."""
    return [int(rate * keyword_hours) for rate in MERIT_RATES]


def match(detections: Iterable[Detection], words: Sequence[Word]) -> Iterator[tuple[Detection, bool]]:
    """Marks each as a hit or not, best score first. A second detection of one word is no hit."""
    unclaimed = list(words)
    for detection in sorted(detections, key=lambda d: -d.score):
        word = next((w for w in unclaimed if w.word == detection.keyword and detection.lies_in(w)), None)
        if word:
            unclaimed.remove(word)
        yield detection, word is not None


class Tally:
    """The counts behind every measure. `counts` says how often each recording is drawn, for the bootstrap."""

    def __init__(self, outcomes: Sequence[Outcome], keywords: Sequence[str]) -> None:
        self._keyword_count = len(keywords)
        self.said = np.array([sum(word.word in keywords for word in outcome.words) for outcome in outcomes])
        self.seconds = np.array([outcome.duration_s for outcome in outcomes])
        accepted = [[hit for d, hit in match(o.accepted, o.words) if d.keyword in keywords] for o in outcomes]
        self._true = np.array([sum(hits) for hits in accepted])
        self._false = np.array([len(hits) for hits in accepted]) - self._true
        # A false alarm comes before a hit of equal score, since no threshold passes that hit alone.
        ranked = sorted(
            (-detection.score, hit, index)
            for index, outcome in enumerate(outcomes)
            for detection, hit in match(outcome.detections, outcome.words)
            if detection.keyword in keywords
        )
        self._is_hit = np.array([hit for _, hit, _ in ranked], bool)
        self._recording = np.array([index for _, _, index in ranked], int)
        self.once = np.ones(len(outcomes))

    def figure_of_merit(self, counts: Floats) -> float:
        """Mean recall in percent at 1 to 10 false alarms per keyword-hour, with one threshold for all keywords."""
        hits, false_alarms = self._sweep(counts)
        keyword_hours = self._keyword_count * (counts @ self.seconds) / 3600
        allowed = allowed_false_alarms(keyword_hours)
        return self._percent(float(hits[np.searchsorted(false_alarms, allowed, side="right") - 1].mean()), counts)

    def true_positive_rate(self, counts: Floats) -> float:
        return self._percent(counts @ self._true, counts)

    def false_positive_rate(self, counts: Floats) -> float:
        """Wrong or repeated keywords, in percent of the keywords said."""
        return self._percent(counts @ self._false, counts)

    def false_alarms_per_hour(self, counts: Floats) -> float:
        return float(3600 * (counts @ self._false) / (counts @ self.seconds))

    def miss_curve(self) -> list[tuple[float, float]]:
        """For each rate of false alarms an hour at which it changes, the lowest miss rate in percent."""
        hits, false_alarms = self._sweep(self.once)
        best = np.flatnonzero(np.diff(false_alarms, append=np.inf))
        steps = best[np.flatnonzero(np.diff(hits[best], prepend=-1))]
        hours = self.seconds.sum() / 3600
        return [(float(false_alarms[step] / hours), 100 - self._percent(hits[step], self.once)) for step in steps]

    def _sweep(self, counts: Floats) -> tuple[Floats, Floats]:
        """Hits and false alarms as the threshold comes down past each candidate."""
        drawn = counts[self._recording]
        return np.cumsum(np.append(0, drawn * self._is_hit)), np.cumsum(np.append(0, drawn * ~self._is_hit))

    def _percent(self, amount: float, counts: Floats) -> float:
        said = counts @ self.said
        return float(100 * amount / said) if said else np.nan


def estimate(measure: Callable[[Floats], float], recording_count: int) -> Estimate | None:
    """None where the measure is undefined, as recall is when no keyword was said."""
    if np.isnan(value := measure(np.ones(recording_count))):
        return None
    rng = np.random.default_rng(0)
    draws = (rng.integers(recording_count, size=recording_count) for _ in range(RESAMPLES))
    values = [measure(np.bincount(draw, minlength=recording_count).astype(float)) for draw in draws]
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return Estimate(value, float(low), float(high))


def confusions(outcomes: Iterable[Outcome]) -> Counter[tuple[str, str]]:
    """How often each (word said, keyword wrongly accepted) occurred. The word said is known only if it has times."""
    found: Counter[tuple[str, str]] = Counter()
    for outcome in outcomes:
        for detection, hit in match(outcome.accepted, outcome.words):
            if not hit:
                said = [word.word for word in outcome.words if detection.lies_in(word, slack_s=0)]
                found[UNKNOWN if len(said) > 1 else said[0] if said else NOTHING, detection.keyword] += 1
    return found
