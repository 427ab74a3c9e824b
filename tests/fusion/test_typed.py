import numpy as np
import pytest

from avkws.events import Candidate, CandidateBatch, Evidence, Modality, Rejection, Rescore, Sense
from avkws.fusion.fuser import Fuser
from avkws.fusion.model import Calibration
from avkws.fusion.trust import CUE_COUNT, Trust
from avkws.fusion.typed import TypedFusion, TypedJudge
from avkws.typed.cues import RHYTHM_STEPS, SoundCues, ViewCues
from avkws.words.vocabulary import Keyword
from support.fusion import WORDS, WORDS_ID

# It believes sound fully, and gives the lips a weight of 0.75.
TRUST = Trust(np.eye(CUE_COUNT)[-1] * 30, np.zeros(CUE_COUNT), usual_lip_ratio=0.0)
KEYWORDS = {word: Keyword(word, (word,)) for word in WORDS}
FUSION = TypedFusion(WORDS, dict.fromkeys(Modality, Calibration(1, 1, 0)), hold_ns=0, trust=TRUST, keywords=KEYWORDS)
RHYTHM = (0.0,) * RHYTHM_STEPS


def sound(as_command, rival=-20.0, said=None, snr_db=5.0, noise_db=-30.0):
    return Evidence(
        (as_command, rival), 0.5, SoundCues(as_command if said is None else said, snr_db, noise_db, snr_db), RHYTHM
    )


def lips(ratio, rival=-6.0, stillness=1.0):
    return Evidence((ratio, rival), 0.3, ViewCues(50, 0, 0, stillness, 1), RHYTHM)


def judged(own, other, sense=Sense.AUDIO, modality=Modality.BOTH):
    return TypedJudge(FUSION, modality).judge(Candidate(9, "up", 0, 5, sense, own, WORDS_ID), other)


def test_no_view_takes_away_a_command_that_sound_alone_gives(rng):
    for _ in range(200):
        heard = sound(*rng.normal(1, 3, 2), snr_db=rng.uniform(0, 40), noise_db=rng.uniform(-80, -10))
        alone, together = judged(heard, None), judged(heard, lips(*rng.normal(0, 8, 2)))
        assert not alone.accepted or (together.accepted and together.score == alone.score)


def test_the_lips_rescue_a_doubtful_command_unless_they_favour_its_rival():
    assert judged(sound(-1), None).rejection is Rejection.BELOW_THRESHOLD
    assert judged(sound(-1), lips(6)).score == pytest.approx(3.5)
    assert judged(sound(-1), lips(6)).accepted
    assert not judged(sound(-1, rival=-1), lips(6, rival=6)).accepted


def test_a_rescued_word_does_not_displace_one_that_is_heard():
    doubtful = Candidate(9, "up", 0, 5, Sense.AUDIO, sound(-1), WORDS_ID)
    clear = Candidate(10, "down", 0, 6, Sense.AUDIO, sound(-20, rival=3, said=3), WORDS_ID)
    events = [Rescore(doubtful, lips(9)), Rescore(clear, lips(9)), CandidateBatch(20, Sense.VISUAL, ())]
    fuser = Fuser(FUSION, {"up": "up", "down": "down"}, Modality.BOTH)
    found = [d for event in [*events, CandidateBatch(20, Sense.AUDIO, (doubtful, clear))] for d in fuser.push(event)]
    assert [(decision.keyword, decision.accepted) for decision in found] == [("up", True), ("down", True)]


def test_seeing_a_word_in_talk_makes_it_rank_higher_but_no_command():
    unseen, seen = (judged(sound(-9, said=1), lips(ratio)) for ratio in (-3, 9))
    assert seen.rejection is Rejection.IN_TALK
    assert unseen.score < seen.score < 0


@pytest.mark.parametrize(("noise_db", "rejection"), [(-25, None), (-60, Rejection.NOT_HEARD)])
def test_a_word_that_was_only_seen_counts_only_in_loud_noise(noise_db, rejection):
    assert judged(lips(12), sound(-6, noise_db=noise_db), Sense.VISUAL).rejection is rejection


def test_without_sound_the_lips_count_only_on_request_and_after_stillness():
    assert judged(lips(12), None, Sense.VISUAL).rejection is Rejection.NOT_HEARD
    assert judged(lips(12), None, Sense.VISUAL, Modality.VISUAL).accepted
    assert judged(lips(12, stillness=0.1), None, Sense.VISUAL, Modality.VISUAL).rejection is Rejection.IN_TALK
