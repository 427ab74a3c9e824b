import numpy as np
import pytest

from avkws.events import Evidence, Modality, Rejection, Sense
from avkws.fusion.rejection import Judge, score_of
from avkws.fusion.reliability import SteadyReliability, diffmax
from avkws.fusion.strictness import Strictness
from avkws.fusion.weights import WeightNetwork
from avkws.units import SECOND
from support.fusion import FUSION, candidate


def test_diffmax_by_hand():
    assert diffmax(np.array([-10.0, -4.0, -7.0]), SECOND) == (6 + 3) / 2
    assert diffmax(np.array([-20.0, -8.0, -14.0]), 2 * SECOND) == (6 + 3) / 2


@pytest.mark.parametrize(("ratios", "score"), [((5, -1, -2), 5), ((5, 3, -2), 2), ((-1, -3, -2), -1), ((5,), 5)])
def test_a_word_is_scored_against_the_filler_or_a_better_rival(ratios, score):
    assert score_of(0, ratios) == score


def test_reliability_is_steadied_by_the_last_five_seconds_until_time_goes_back():
    steady = SteadyReliability()
    pushed = [steady.push(seconds * SECOND, value) for seconds, value in [(0, 4), (1, 12), (6, 20), (2, 8)]]
    assert pushed == [4, (12 + 8) / 2, (20 + 16) / 2, 8]


def test_the_weight_follows_the_network_and_stays_between_0_and_1():
    network = WeightNetwork(np.array([[1.0], [-1.0]]), np.zeros(1), np.ones(1), 0.5)
    assert network.audio_weight(0.5, 0) == pytest.approx(0.5 + np.tanh(np.log(1.5)))
    assert (network.audio_weight(100, 0), network.audio_weight(0, 100)) == (1, 0)


def test_both_senses_are_weighted_whichever_proposed():
    heard, seen = candidate("up", 0, 40, 4), candidate("up", 0, 40, 2, Sense.VISUAL)
    for proposed, other in ((heard, seen), (seen, heard)):
        decision = Judge(FUSION, Modality.BOTH).judge(proposed, other.evidence)
        assert (decision.audio.score, decision.visual.score, decision.audio_weight) == (4, 2, 0.75)
        assert decision.score == 0.75 * 4 + 0.25 * 2
        assert decision.confidence == pytest.approx(1 / (1 + np.exp(-3.5)))
        assert decision.proposed_by is proposed.proposed_by


def test_lips_that_disagree_reject_a_weak_word():
    heard, judge = candidate("up", 0, 40, 2), Judge(FUSION, Modality.BOTH)
    assert judge.judge(heard, None).accepted
    assert judge.judge(heard, Evidence((-4, -9), 1)).rejection is Rejection.BELOW_THRESHOLD


def test_the_offset_moves_the_threshold():
    assert not Judge(FUSION, Modality.AUDIO, Strictness(1.5)).judge(candidate("up", 0, 40, 2), None).accepted


def test_lips_alone_give_a_keyword_only_on_request():
    seen = candidate("up", 0, 40, 9, Sense.VISUAL)
    assert Judge(FUSION, Modality.BOTH).judge(seen, None).rejection is Rejection.NOT_HEARD
    assert Judge(FUSION, Modality.VISUAL).judge(seen, None).accepted


def test_sound_that_rules_a_word_out_overrules_the_lips():
    seen, judge = candidate("up", 0, 40, 20, Sense.VISUAL), Judge(FUSION, Modality.BOTH)
    assert judge.judge(seen, Evidence((-0.5, -9), 1)).accepted
    assert judge.judge(seen, Evidence((-3, -9), 1)).rejection is Rejection.NOT_HEARD
