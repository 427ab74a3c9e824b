"""Thins a stream of decisions to one for each keyword and place."""

from collections.abc import Iterable, Iterator

from avkws.events import Decision
from avkws.search.hmm import MAX_WORD_FRAMES
from avkws.units import FRAME_NS

# No later decision can reach back to one that ended this long before the newest: twice the longest word.
SETTLED_NS = 2 * MAX_WORD_FRAMES * FRAME_NS


def distinct(decisions: Iterable[Decision]) -> Iterator[Decision]:
    """Keeps every keyword. A rejected candidate stays only if it is the best of its word at its place."""
    recent: list[Decision] = []
    for decision in decisions:
        while recent and abs(decision.end_ns - recent[0].end_ns) > SETTLED_NS:
            yield recent.pop(0)
        twins = [other for other in recent if _same_word_and_place(decision, other)]
        if decision.accepted or not any(twin.accepted or twin.score >= decision.score for twin in twins):
            recent = [*(other for other in recent if other.accepted or other not in twins), decision]
    yield from recent


def _same_word_and_place(first: Decision, second: Decision) -> bool:
    return first.keyword == second.keyword and first.start_ns < second.end_ns and second.start_ns < first.end_ns
