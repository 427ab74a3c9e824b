import pytest

from avkws.errors import AvkwsError
from avkws.events import CandidateBatch, Modality, Rejection, Rescore, Sense
from avkws.fusion.distinct import distinct
from avkws.fusion.fuser import Fuser
from avkws.units import END_OF_TIME, FRAME_NS, SECOND
from support.fusion import FUSION, WORDS, candidate

AUDIO, VISUAL = Sense
LOW, OVERLAP, DUPLICATE = Rejection.BELOW_THRESHOLD, Rejection.OVERLAP, Rejection.DUPLICATE


def new_fuser(words=WORDS):
    return Fuser(FUSION, {word: word for word in words}, Modality.BOTH, max_wait_ns=SECOND)


def batches(candidates, sense, frames=200):
    """One for each frame, as a spotter sends them."""
    stamps = range(0, frames * FRAME_NS, FRAME_NS)
    own = [c for c in candidates if c.proposed_by is sense]
    return [CandidateBatch(stamp, sense, tuple(c for c in own if c.stamp_ns == stamp)) for stamp in stamps]


def agreeing(candidates):
    return [Rescore(c, c.evidence) for c in candidates]


def decide(*candidates, words=WORDS):
    in_step = zip(batches(candidates, AUDIO), batches(candidates, VISUAL), strict=True)
    fuser = new_fuser(words)
    return [d for event in [*agreeing(candidates), *(b for pair in in_step for b in pair)] for d in fuser.push(event)]


def verdicts(*candidates):
    by_place = {(d.proposed_by, d.start_ns): d.rejection for d in decide(*candidates)}
    return [by_place[c.proposed_by, c.start_ns] for c in candidates]


@pytest.mark.parametrize(("scores", "expected"), [((5, 3), [None, OVERLAP]), ((3, 5), [OVERLAP, None])])
def test_case_1_of_two_overlapping_candidates_the_better_wins(scores, expected):
    assert verdicts(candidate("up", 0, 40, scores[0]), candidate("down", 10, 50, scores[1], VISUAL)) == expected


def test_case_1_one_midpoint_inside_the_other_word_is_enough():
    assert verdicts(candidate("up", 0, 60, 5), candidate("down", 45, 65, 3, VISUAL)) == [None, OVERLAP]
    assert verdicts(candidate("up", 45, 65, 5), candidate("down", 0, 60, 3, VISUAL)) == [None, OVERLAP]


def test_case_2_a_rejected_candidate_takes_no_part():
    assert verdicts(candidate("up", 0, 40, 0.5), candidate("down", 10, 50, 3, VISUAL)) == [LOW, None]
    assert verdicts(candidate("up", 0, 40, 0.5), candidate("down", 10, 50, 0.2, VISUAL)) == [LOW, LOW]


def test_case_3_candidates_that_touch_without_a_midpoint_inside_both_stand():
    assert verdicts(candidate("up", 0, 40, 5), candidate("down", 30, 58, 3, VISUAL)) == [None, None]


def test_case_4_candidates_apart_both_stand():
    assert verdicts(candidate("up", 0, 40, 5), candidate("up", 80, 120, 3, VISUAL)) == [None, None]


@pytest.mark.parametrize(("visual_score", "expected"), [(5, [None, DUPLICATE]), (6, [DUPLICATE, None])])
def test_both_senses_finding_one_word_is_one_event(visual_score, expected):
    assert verdicts(candidate("up", 0, 40, 5), candidate("up", 2, 42, visual_score, VISUAL)) == expected


def test_a_published_keyword_is_not_followed_by_a_later_rival():
    assert verdicts(candidate("up", 0, 40, 3), candidate("down", 10, 90, 9, VISUAL)) == [None, OVERLAP]


def test_a_word_that_is_not_reported_still_wins_its_place():
    decisions = decide(candidate("up", 10, 40, 3), candidate("down", 0, 50, 5), words=["up"])
    assert [(d.keyword, d.rejection) for d in decisions] == [("up", OVERLAP)]


def test_the_order_of_arrival_changes_nothing(rng):
    candidates = [
        candidate(WORDS[rng.integers(2)], start, start + int(rng.integers(20, 40)), rng.uniform(0, 5), sense)
        for sense in Sense
        for start in range(0, 100, 17)
    ]
    events = batches(candidates, AUDIO) + batches(candidates, VISUAL) + agreeing(candidates)
    lag = {sense: rng.integers(50) * FRAME_NS for sense in Sense}

    def arrival_ns(event):
        if isinstance(event, Rescore):
            return event.candidate.stamp_ns + rng.integers(80) * FRAME_NS
        return event.stamp_ns + lag[event.sense]

    fuser = new_fuser()
    assert [d for event in sorted(events, key=arrival_ns) for d in fuser.push(event)] == decide(*candidates)


def frame_of_decision(fuser, events):
    return next((event.stamp_ns // FRAME_NS, found[0]) for event in events if (found := fuser.push(event)))


def test_a_missing_camera_adds_no_delay():
    frame, decision = frame_of_decision(new_fuser(), batches([candidate("up", 100, 140, 5)], AUDIO))
    assert frame == 170
    assert (decision.accepted, decision.visual, decision.audio_weight) == (True, None, 1)


def test_a_rescore_that_never_comes_is_awaited_for_a_bounded_time():
    in_step = zip(batches([candidate("up", 0, 40, 5)], AUDIO), batches([], VISUAL), strict=True)
    frame, decision = frame_of_decision(new_fuser(), [batch for pair in in_step for batch in pair])
    assert frame == 171
    assert decision.accepted


def test_it_finishes_only_when_both_senses_have_and_then_takes_another_recording():
    fuser, word = new_fuser(), candidate("up", 0, 40, 5)
    for _ in range(2):
        for event in [*batches([word], AUDIO, 60), *agreeing([word]), CandidateBatch(END_OF_TIME, AUDIO, ())]:
            assert fuser.push(event) == []
        assert not fuser.finished
        assert [d.accepted for d in fuser.push(CandidateBatch(END_OF_TIME, VISUAL, ()))] == [True]
        assert fuser.finished


def test_distinct_leaves_one_for_each_word_and_place():
    decisions = decide(
        candidate("up", 0, 20, 0.2),
        candidate("up", 0, 50, 4),
        candidate("up", 2, 52, 3, VISUAL),
        candidate("down", 5, 45, 0.1),
        candidate("down", 6, 60, 0.6, VISUAL),
        candidate("up", 100, 140, 0.3),
    )
    assert [(d.keyword, round(d.score, 1)) for d in distinct(decisions)] == [("up", 4), ("down", 0.6), ("up", 0.3)]


def test_a_spotter_with_other_keywords_is_reported():
    batch = CandidateBatch(0, Sense.AUDIO, (candidate("sideways", 0, 30, 5),))
    with pytest.raises(AvkwsError, match="the same model, keywords and vocabulary"):
        Fuser(FUSION, {}, Modality.AUDIO).push(batch)
