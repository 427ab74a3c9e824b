import numpy as np
from numpy.testing import assert_array_equal

from avkws.audio.declipping import Declipper
from support.signals import tone


def restored(samples):
    declipper = Declipper()
    return np.concatenate([declipper.push(samples[first : first + 640]) for first in range(0, len(samples), 640)])


def test_clipped_peaks_come_back_and_the_rest_is_untouched(rng):
    whole = 2 * sum(tone(0.5, hz) for hz in rng.uniform(150, 2000, 3))
    clipped = np.clip(whole, -1, 1)
    assert np.std(restored(clipped) - whole) < np.std(clipped - whole) / 2
    assert_array_equal(restored(clipped)[np.abs(whole) < 0.9], whole[np.abs(whole) < 0.9])


def test_any_full_scale_signal_stays_finite(rng):
    square, noise = np.sign(tone(0.3, rng.uniform(20, 4000))), rng.normal(0, rng.uniform(0.3, 9), 5000)
    for samples in (square, np.clip(noise, -1, 1), np.clip(9 * tone(0.3, 50) + 0.5, -1, 1), np.ones(700)):
        assert np.abs(restored(samples.astype(np.float32))).max() <= 8
