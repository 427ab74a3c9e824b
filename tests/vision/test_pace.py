import numpy as np
import pytest

from avkws.units import MILLISECOND, SECOND
from avkws.vision.pace import Pace


def taken(stamps_ns, follows_face=True):
    pace = Pace()
    return np.array([stamp_ns for stamp_ns in stamps_ns if pace.takes(int(stamp_ns), follows_face)])


@pytest.mark.parametrize("fps", [10, 24, 25])
def test_a_slow_camera_loses_no_picture_to_its_jitter(fps, rng):
    stamps_ns = np.arange(500) * SECOND // fps + rng.integers(-9, 10, 500) * MILLISECOND
    assert len(taken(stamps_ns)) == 500


@pytest.mark.parametrize("fps", [30, 60, 240])
@pytest.mark.parametrize(("follows_face", "wanted_fps"), [(True, 25), (False, 12.5)])
def test_a_fast_camera_is_thinned_evenly(fps, follows_face, wanted_fps):
    kept_ns = taken(np.arange(10 * fps) * SECOND // fps, follows_face)
    assert len(kept_ns) == pytest.approx(10 * wanted_fps, abs=2)
    assert np.diff(kept_ns).max() <= SECOND / wanted_fps + SECOND / fps


def test_pictures_go_on_when_time_goes_back():
    stamps_ns = np.tile(np.arange(25) * 40 * MILLISECOND, 2)
    assert len(taken(stamps_ns)) == 50
