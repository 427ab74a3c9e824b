"""What there is to show."""

from collections import deque
from math import log10

import numpy as np

from avkws.events import AudioChunk, Decision, Sense, SpeechActivity, View
from avkws.units import END_OF_TIME

QUIETEST_DB = -80.0


def level_db(chunk: AudioChunk) -> float:
    return max(QUIETEST_DB, 10 * log10(np.nan_to_num(chunk.power) + 1e-12))


class Trace:
    def __init__(self, kept: int | None = None) -> None:
        """`kept` is how many of each kind of thing to remember."""
        self.levels_db: deque[tuple[int, float]] = deque(maxlen=kept)
        self.speech: dict[Sense, deque[SpeechActivity]] = {sense: deque(maxlen=kept) for sense in Sense}
        self.decisions: deque[Decision] = deque(maxlen=kept)
        self.view: View | None = None

    def note(self, event: AudioChunk | SpeechActivity | Decision | View) -> None:
        if isinstance(event, AudioChunk):
            self.levels_db.append((event.end_ns, level_db(event)))
        elif isinstance(event, Decision):
            self.decisions.append(event)
        elif isinstance(event, View):
            self.view = event
        elif event.stamp_ns != END_OF_TIME:
            self.speech[event.sense].append(event)
