import numpy as np
from numpy.testing import assert_array_equal

from avkws.frames import Context, Frames, join
from support.signals import random_slices


def test_context_repeats_the_edges_however_frames_arrive(rng):
    frames = Frames(np.arange(20), np.arange(20.0)[:, None])
    context = Context(reach=2)
    windows = join(*(context.push(frames[part]) for part in random_slices(20, rng)), context.flush())
    assert_array_equal(windows.stamps_ns, frames.stamps_ns)
    assert_array_equal(windows.values[:, 0], np.clip(np.arange(20)[:, None] + np.arange(-2, 3), 0, 19))
