import pytest

from avkws.delay import Shedder
from avkws.units import MILLISECOND

PERIOD_NS = 33 * MILLISECOND


@pytest.mark.parametrize("delay_ms", [0, 900, -500, 10**9])
def test_a_cameras_own_delay_sheds_nothing(delay_ms):
    shedder = Shedder()
    assert not any(shedder.sheds(n * PERIOD_NS, n * PERIOD_NS + delay_ms * MILLISECOND) for n in range(200))


def test_a_slow_processor_skips_pictures_and_its_backlog_stays_bounded():
    shedder, now_ns, ages_ns = Shedder(), 0, []
    for stamp_ns in range(0, 1000 * PERIOD_NS, PERIOD_NS):
        now_ns = max(now_ns, stamp_ns)
        if not shedder.sheds(stamp_ns, now_ns):
            ages_ns.append(now_ns - stamp_ns)
            now_ns += 2 * PERIOD_NS
    assert max(ages_ns) <= 300 * MILLISECOND
    assert len(ages_ns) == pytest.approx(500, rel=0.1)


def test_a_camera_that_becomes_slower_is_not_shed_for_ever():
    shedder = Shedder()
    shed = [shedder.sheds(n * PERIOD_NS, n * PERIOD_NS + (n > 10) * 800 * MILLISECOND) for n in range(200)]
    assert shed[11]
    assert not any(shed[100:])
