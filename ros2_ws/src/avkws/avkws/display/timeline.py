"""Plots a whole recording."""

import io
import warnings
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from avkws.display.trace import Trace
from avkws.events import Sense
from avkws.files import write_whole
from avkws.fusion.distinct import distinct
from avkws.units import SECOND

MAX_LABELS = 60


def write_timeline(path: Path, trace: Trace, start_ns: int) -> None:
    def seconds(stamps_ns: list[int]) -> np.ndarray:
        return (np.array(stamps_ns, np.int64) - start_ns) / SECOND

    figure = Figure((12, 7), layout="constrained")
    level, speech, scores, weights = figure.subplots(4, sharex=True, height_ratios=[2, 1, 4, 1.5])
    level.plot(seconds([stamp for stamp, _ in trace.levels_db]), [db for _, db in trace.levels_db], linewidth=0.8)
    level.set_ylabel("level, dBFS")
    for row, sense in enumerate(Sense):
        times_s, active = seconds([a.stamp_ns for a in trace.speech[sense]]), [a.active for a in trace.speech[sense]]
        speech.fill_between(times_s, row - 0.4, row + 0.4, where=active, step="pre")
    speech.set_yticks([0, 1], ["speech", "moving lips"])
    decisions = sorted(distinct(trace.decisions), key=lambda decision: (not decision.accepted, -decision.score))
    starts_s, ends_s = seconds([d.start_ns for d in decisions]), seconds([d.end_ns for d in decisions])
    colours = ["tab:green" if decision.accepted else "tab:gray" for decision in decisions]
    scores.hlines([decision.score for decision in decisions], starts_s, ends_s, colours, linewidth=3)
    for decision, start_s, colour in zip(decisions[:MAX_LABELS], starts_s, colours, strict=False):
        label = decision.keyword + (f" ({decision.rejection})" if decision.rejection else "")
        scores.annotate(
            label, (start_s, decision.score), (0, 4), textcoords="offset points", color=colour, parse_math=False
        )
    scores.set(ylabel="score", ymargin=0.1)
    weights.hlines([decision.audio_weight for decision in decisions], starts_s, ends_s, colours, linewidth=3)
    weights.set(ylabel="weight of sound", xlabel="seconds", ylim=(-0.1, 1.1))
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of letters that the font lacks
        figure.savefig(content := io.BytesIO(), format=path.suffix[1:].lower())
    write_whole(path, content.getvalue())
