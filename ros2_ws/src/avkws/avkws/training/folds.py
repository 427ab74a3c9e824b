"""Splits recordings so that fusion is trained on speakers whom the HMMs have not met."""

from collections import Counter
from collections.abc import Hashable, Sequence

from avkws.manifest import Recording

FOLDS = 3


def held_out_folds(
    recordings: Sequence[Recording], words: Sequence[str], complete: Sequence[Recording]
) -> list[set[Recording]]:
    """Each fold's held-out recordings. `complete` are those with every sense: what remains of them holds every word."""
    on_task = [recording for recording in recordings if recording.on_task]
    sizes = Counter(recording.speaker for recording in on_task)
    # Without a speaker who gave most of the data, the model would be nothing like the final one.
    spare = {speaker: size for speaker, size in sizes.items() if 2 * size <= len(on_task)}
    folds = [{r for r in on_task if r.speaker in speakers} for speakers in _deal(spare)]
    if not any(_usable(fold, complete, words) for fold in folds):
        folds = _deal(dict.fromkeys(sorted(on_task, key=lambda r: r.words), 1))
    general = _deal(Counter(recording.speaker for recording in recordings if not recording.on_task))
    return [
        fold | {recording for recording in recordings if recording.speaker in speakers}
        for fold, speakers in zip(folds, general, strict=True)
        if _usable(fold, complete, words)
    ]


def is_speaker_disjoint(fold: set[Recording], recordings: Sequence[Recording]) -> bool:
    return {r.speaker for r in fold}.isdisjoint(r.speaker for r in recordings if r not in fold)


def _deal[Key: Hashable](sizes: dict[Key, int]) -> list[set[Key]]:
    """The largest first, each to the fold that has least so far."""
    folds: list[set[Key]] = [set() for _ in range(FOLDS)]
    totals = [0] * FOLDS
    for key in sorted(sizes, key=lambda key: -sizes[key]):
        smallest = totals.index(min(totals))
        folds[smallest].add(key)
        totals[smallest] += sizes[key]
    return folds


def _usable(fold: set[Recording], complete: Sequence[Recording], words: Sequence[str]) -> bool:
    held_out = {word for recording in complete if recording in fold for word in recording.words}
    remaining = {word for recording in complete if recording not in fold for word in recording.words}
    return not held_out.isdisjoint(words) and remaining.issuperset(words)
