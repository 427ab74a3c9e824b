import pytest

from avkws.events import CandidateBatch, Rejection, Sense, Speaker
from avkws.fusion.overlap import resolve, yield_to_stops
from avkws.fusion.safeguards import Safeguards
from avkws.units import SECOND
from support.decisions import word


def rejection(safeguards, keyword, start_s, now_s=None, speaker=None):
    now_s = start_s + 0.7 if now_s is None else now_s
    return safeguards.checked(word(keyword, start_s, speaker), round(now_s * SECOND)).rejection


def test_a_mute_covers_its_time_and_no_word_from_it_fires_on_unmute():
    safeguards = Safeguards()
    safeguards.mute(True, 10 * SECOND)
    assert rejection(safeguards, "left", 9.4, now_s=10.1) is None
    assert rejection(safeguards, "stop", 10.2) is None
    safeguards.mute(False, 11 * SECOND)
    assert [rejection(safeguards, "left", start_s, 12) for start_s in (10.4, 10.8, 11.1)] == [Rejection.MUTED] * 3
    assert rejection(safeguards, "left", 11.4) is None


def test_a_mute_expires_unless_it_is_renewed():
    safeguards = Safeguards(mute_ns=2 * SECOND)
    for now_s in (10, 11):
        safeguards.mute(True, now_s * SECOND)
    assert rejection(safeguards, "help", 12.5) is Rejection.MUTED
    assert rejection(safeguards, "help", 13.5) is None


@pytest.mark.parametrize(("keyword", "late"), [("left", Rejection.LATE), ("stop", None), ("help", None)])
def test_only_a_motion_is_dropped_for_being_late(keyword, late):
    assert rejection(Safeguards(), keyword, 0, now_s=5) is late


def test_a_motion_may_need_a_visible_speaker_and_a_stop_never_does():
    safeguards = Safeguards(needs_visible_speaker=True)
    assert rejection(safeguards, "left", 0) is Rejection.NOT_SEEN
    assert rejection(safeguards, "left", 0, speaker=Speaker(1, 0.0)) is None
    assert rejection(safeguards, "stop", 0) is None


def test_hearing_is_proved_only_by_fresh_live_sound():
    safeguards, now_ns = Safeguards(), 100 * SECOND
    assert safeguards.proves_hearing(CandidateBatch(now_ns, Sense.AUDIO, ()), now_ns)
    assert not safeguards.proves_hearing(CandidateBatch(now_ns, Sense.VISUAL, ()), now_ns)
    assert not safeguards.proves_hearing(CandidateBatch(now_ns, Sense.AUDIO, (), is_live=False), now_ns)
    assert not safeguards.proves_hearing(CandidateBatch(now_ns, Sense.AUDIO, ()), now_ns + 2 * SECOND)


def test_an_old_bags_words_are_late_only_by_its_own_clock():
    safeguards = Safeguards()
    assert safeguards.proves_hearing(CandidateBatch(SECOND, Sense.AUDIO, ()), 5000 * SECOND)
    assert rejection(safeguards, "left", 0.5, now_s=5000.2) is None
    assert rejection(safeguards, "left", 0.5, now_s=5004) is Rejection.LATE


def test_a_stop_wins_any_overlap_with_a_motion_and_no_earlier_motion_follows_it():
    stop, left = word("stop", 1, score=1), word("left", 1.1, score=9)
    assert resolve(stop, published=[left], waiting=[left]).accepted
    assert not yield_to_stops(left, published=[], waiting=[stop]).accepted
    assert not yield_to_stops(word("left", 0), published=[stop], waiting=[]).accepted
    assert yield_to_stops(word("left", 2), published=[stop], waiting=[]).accepted
