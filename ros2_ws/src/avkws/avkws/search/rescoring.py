"""The second step of spotting: how well every HMM explains a given stretch of time."""

import numpy as np

from avkws.events import Evidence
from avkws.frames import Frames
from avkws.fusion.reliability import diffmax
from avkws.search.hmm import SenseModel
from avkws.search.viterbi import Viterbi
from avkws.units import FRAME_NS, MILLISECOND, Floats

SLACK_NS = 40 * MILLISECOND  # a word may begin and end this far from where the other sense put it
LEAD_IN_NS = 100 * MILLISECOND  # the filler loop runs this long first, so that it can end where a word begins
MIN_RIVALS = 4
# A longer stretch counts as this long, or a drone that suits one state slightly would add up to a keyword.
MAX_COUNTED_NS = 600 * MILLISECOND


def covering(frames: Frames, start_ns: int, end_ns: int) -> Frames | None:
    """The frames that re-scoring needs. None unless they cover the stretch without a gap."""
    window = frames.between(start_ns - SLACK_NS - LEAD_IN_NS, end_ns + SLACK_NS)
    if not len(window) or window.start_ns > start_ns + SLACK_NS or window.end_ns < end_ns - SLACK_NS:
        return None
    return None if window.end_ns - window.start_ns > (len(window) + 2) * FRAME_NS else window


def ratios_over(model: SenseModel, window: Frames, start_ns: int, end_ns: int, slack_ns: int = SLACK_NS) -> Floats:
    """Each HMM's ratio to the filler, or -inf if it is too long for the stretch."""
    log_likelihoods = model.scorer.log_likelihoods(window.values)
    first_entry, last_entry, first_exit = np.searchsorted(
        window.stamps_ns, [start_ns - slack_ns, start_ns + slack_ns + 1, end_ns - slack_ns - FRAME_NS]
    )
    viterbi = Viterbi(model.hmms, model.entry_penalty, model.sums_paths)
    parts = np.split(log_likelihoods, [first_entry, last_entry])
    exits = [viterbi.advance(part, enter_words) for part, enter_words in zip(parts, (False, True, False), strict=True)]
    return np.vstack([part.ratios() for part in exits])[first_exit:].max(axis=0)


def evidence_for(model: SenseModel, frames: Frames, start_ns: int, end_ns: int) -> Evidence | None:
    if (window := covering(frames, start_ns, end_ns)) is None:
        return None
    counted_ns = min(end_ns - start_ns, MAX_COUNTED_NS)
    ratios = ratios_over(model, window, start_ns, end_ns) / (model.scale * (end_ns - start_ns) / counted_ns)
    words = ratios[: len(model.hmms.words)]
    possible = words[np.isfinite(words)]
    # The filler paths that end in each sub-word unit make up the numbers where there are too few words.
    rivals = possible if len(possible) >= MIN_RIVALS else ratios[np.isfinite(ratios)]
    if not len(rivals):
        return None
    return Evidence(tuple(np.maximum(words, rivals.min(initial=0)).tolist()), diffmax(rivals, counted_ns))
