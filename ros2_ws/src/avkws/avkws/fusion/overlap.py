"""The midpoint rule for candidates that claim the same stretch of time (the paper's figure 8)."""

from collections.abc import Iterable
from dataclasses import replace

from avkws.events import Decision, Kind, Rejection


def overlaps(first: Decision, second: Decision) -> bool:
    return _holds_midpoint(first, second) or _holds_midpoint(second, first)


def _holds_midpoint(outer: Decision, inner: Decision) -> bool:
    return 2 * outer.start_ns <= inner.start_ns + inner.end_ns <= 2 * outer.end_ns


def resolve(decision: Decision, published: Iterable[Decision], waiting: Iterable[Decision]) -> Decision:
    """A keyword yields to an overlapping one that is already published, or that waits and scores higher."""
    if not decision.accepted:
        return decision
    stronger = [rival for rival in waiting if rival.accepted and rival.score > decision.score]
    rivals = [rival for rival in [*published, *stronger] if decision.kind is not Kind.STOP or rival.kind is Kind.STOP]
    winners = {rival.keyword for rival in rivals if overlaps(decision, rival)}
    if not winners:
        return decision
    return replace(decision, rejection=Rejection.DUPLICATE if decision.keyword in winners else Rejection.OVERLAP)


def yield_to_stops(decision: Decision, published: Iterable[Decision], waiting: Iterable[Decision]) -> Decision:
    """Whatever its score, a motion must not undo a stop that was said with it or after it."""
    if not decision.accepted or decision.kind is not Kind.MOTION:
        return decision
    rivals = [
        *(rival for rival in published if overlaps(decision, rival) or rival.end_ns >= decision.end_ns),
        *(rival for rival in waiting if rival.accepted and overlaps(decision, rival)),
    ]
    is_stopped = any(rival.kind is Kind.STOP for rival in rivals)
    return replace(decision, rejection=Rejection.OVERLAP) if is_stopped else decision
