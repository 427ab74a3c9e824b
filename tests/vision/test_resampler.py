import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from avkws.frames import Frames, join
from avkws.vision.resampler import Resampler
from support.signals import random_slices


def test_resampler_equals_linear_interpolation_of_uneven_frames(rng):
    offsets = np.cumsum(rng.integers(5, 90, 30))
    frames = Frames(1_700_000_000 * 10**9 + offsets, rng.standard_normal((30, 1)))
    resampler = Resampler(40)
    even = join(*(resampler.push(frames[part]) for part in random_slices(30, rng)))
    grid = np.arange(offsets[0], offsets[-1] + 1, 40)
    assert_array_equal(even.stamps_ns - frames.start_ns, grid - offsets[0])
    assert_allclose(even.values[:, 0], np.interp(grid, offsets, frames.values[:, 0]), atol=1e-6)
