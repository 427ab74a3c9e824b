from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from avkws.events import Candidate, CandidateBatch, Evidence, Rescore, Sense, words_id_of
from avkws.frames import join
from avkws.search.rescoring import evidence_for
from avkws.search.search import Search
from avkws.search.two_step import TwoStepSearch
from avkws.units import FRAME_NS
from support.signals import random_slices
from support.toy import DOWN, SILENCE, TOY, UP, toy_frames


def candidates_in(events):
    return [c for event in events if isinstance(event, CandidateBatch) for c in event.candidates]


def places(events):
    clear = [c for c in candidates_in(events) if max(c.evidence.log_likelihood_ratios) > 2]
    return [(c.keyword, c.start_ns // FRAME_NS, c.end_ns // FRAME_NS) for c in clear]


def seen_up(start_frame, end_frame):
    candidate = Candidate(
        0,
        "up",
        start_frame * FRAME_NS,
        end_frame * FRAME_NS,
        Sense.VISUAL,
        Evidence((1, 0), 1),
        words_id_of(TOY.hmms.words),
    )
    return CandidateBatch(0, Sense.VISUAL, (candidate,))


def test_words_are_proposed_at_their_times_without_waiting_for_the_end():
    events = TwoStepSearch(Search(Sense.AUDIO, TOY)).push(toy_frames(SILENCE + UP + SILENCE + DOWN + [0] * 10))
    assert places(events) == [("up", 30, 48), ("down", 78, 96)]


def test_a_word_at_the_very_end_is_flushed():
    search = TwoStepSearch(Search(Sense.AUDIO, TOY))
    assert places(search.push(toy_frames(SILENCE + UP))) == []
    assert places(search.finish()) == [("up", 30, 48)]


def test_chunking_changes_nothing_and_no_candidate_breaks_a_promise(rng):
    values = np.array((SILENCE + UP + UP + SILENCE + DOWN) * 3)
    frames = toy_frames(values + rng.normal(0, 0.15, len(values)))
    search = TwoStepSearch(Search(Sense.AUDIO, TOY))
    batches = [batch for part in random_slices(len(frames), rng, 80) for batch in search.push(frames[part])]
    assert len(places(batches)) >= 6
    assert candidates_in(batches) == candidates_in(TwoStepSearch(Search(Sense.AUDIO, TOY)).push(frames))
    for earlier, later in pairwise(batches):
        assert all(candidate.stamp_ns > earlier.stamp_ns for candidate in later.candidates)


def test_no_word_is_pieced_together_across_a_gap():
    search = TwoStepSearch(Search(Sense.AUDIO, TOY))
    events = search.push(toy_frames(SILENCE + UP[:9])) + search.push(toy_frames(UP[9:] + SILENCE, first_frame=100))
    assert places(events) == []


def test_a_rescore_waits_for_its_frames_and_works_outside_the_gate():
    search, frames = TwoStepSearch(Search(Sense.AUDIO, TOY)), toy_frames(SILENCE + UP + SILENCE)
    search.push(frames[:40], propose=False)
    assert search.rescore(seen_up(32, 46)) == []
    batch, rescore = search.push(frames[40:], propose=False)
    up, down = rescore.evidence.log_likelihood_ratios
    assert batch.candidates == ()
    assert up > 0 > down


def test_a_time_that_the_sense_missed_gets_no_evidence():
    search = TwoStepSearch(Search(Sense.AUDIO, TOY))
    search.push(toy_frames(SILENCE, first_frame=100))
    assert search.rescore(seen_up(30, 48)) == [Rescore(seen_up(30, 48).candidates[0], None)]
    frames = toy_frames(SILENCE + UP + SILENCE)
    assert evidence_for(TOY, join(frames[:36], frames[42:]), 30 * FRAME_NS, 48 * FRAME_NS) is None


def test_with_one_keyword_the_fillers_are_diffmaxs_rivals():
    model = replace(TOY, hmms=replace(TOY.hmms, words=("up",)))
    clear, blurred = (
        evidence_for(model, toy_frames(SILENCE + word + SILENCE), 30 * FRAME_NS, 48 * FRAME_NS)
        for word in (UP, [value + 0.3 for value in UP])
    )
    assert clear.reliability > blurred.reliability > 0


def test_a_drawn_out_word_scores_no_higher_for_its_length():
    def ratio(repeats):
        word = np.repeat(UP, repeats).tolist()
        evidence = evidence_for(TOY, toy_frames(SILENCE + word + SILENCE), 30 * FRAME_NS, (30 + len(word)) * FRAME_NS)
        return evidence.log_likelihood_ratios[0]

    assert ratio(8) == pytest.approx(ratio(4), rel=0.1)
