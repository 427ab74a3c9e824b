from dataclasses import replace

import pytest

from avkws.driving import Driver, DriveSettings, Velocity
from avkws.errors import AvkwsError
from avkws.events import Speaker
from avkws.units import MILLISECOND, SECOND
from support.decisions import word

SETTINGS = DriveSettings(
    {name: name for name in ("forward", "backward", "left", "fast", "slow")} | {"robot": "address"},
    speed=0.2,
    turn_rate=0.8,
    motion_s=2.0,
    max_age_ns=SECOND,
)
FACE = Speaker(1, 0.0)
TICK_NS = 50 * MILLISECOND


def drive(said, seconds=4, is_beating=lambda tick: True, age_ns=0):
    """The velocity at each tick, for the words that `said` gives by tick."""
    driver, velocities = Driver(SETTINGS), []
    for tick in range(seconds * SECOND // TICK_NS):
        if is_beating(tick):
            driver.note_heartbeat(tick * TICK_NS)
        if tick in said:
            driver.obey(said[tick], age_ns, tick * TICK_NS)
        velocities.append(driver.velocity(tick * TICK_NS))
    return velocities


def moving(velocities):
    return [tick for tick, velocity in enumerate(velocities) if velocity and any(velocity)]


def test_a_motion_is_limited_in_speed_and_time_and_then_the_base_is_let_go():
    velocities = drive({0: word("forward", speaker=FACE), 5: word("fast", speaker=FACE)})
    assert velocities[:41] == [Velocity(0.2, 0)] * 40 + [Velocity()]
    assert velocities[-1] is None


def test_a_turn_is_a_quarter_to_the_left():
    velocities = drive({0: word("left", speaker=FACE)})
    assert sum(velocity.angular for velocity in velocities if velocity) * 0.05 == pytest.approx(1.57, abs=0.05)


def test_an_unseen_speaker_needs_an_address_word_for_each_motion():
    assert moving(drive({0: word("forward")})) == []
    assert moving(drive({0: word("robot"), 10: word("forward"), 60: word("backward")})) == list(range(10, 50))
    assert moving(drive({0: word("robot"), 110: word("forward")}, seconds=7)) == []


def test_a_stale_motion_is_ignored_and_a_stale_stop_is_not():
    assert moving(drive({0: word("forward", speaker=FACE)}, age_ns=2 * SECOND)) == []
    driver = Driver(SETTINGS)
    driver.note_heartbeat(0)
    driver.obey(word("forward", speaker=FACE), 0, 0)
    driver.obey(word("stop"), 60 * SECOND, TICK_NS)
    assert driver.velocity(TICK_NS) == Velocity()


def test_it_halts_within_half_a_second_of_the_last_heartbeat_and_stays_halted():
    ticks = moving(drive({0: word("forward", speaker=FACE)}, is_beating=lambda tick: not 5 < tick < 20))
    assert ticks[0] == 0
    assert (ticks[-1] + 1 - 5) * TICK_NS <= 500 * MILLISECOND
    assert moving(drive({0: word("forward", speaker=FACE)}, is_beating=lambda tick: False)) == []


@pytest.mark.parametrize("change", [{"speed": 5.0}, {"speed": float("nan")}, {"motion_s": 0.0}])
def test_a_reckless_setting_is_refused(change):
    with pytest.raises(AvkwsError, match="at most"):
        replace(SETTINGS, **change)
