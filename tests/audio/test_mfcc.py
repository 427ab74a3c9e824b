import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy import fft

from avkws.audio.mfcc import BANDS, Mfcc, mel_filters, mfcc_of
from avkws.audio.spectra import power_spectra
from avkws.events import AudioChunk
from avkws.frames import join
from support.signals import hiss, random_chunks, tone


def features_of(samples):
    return mfcc_of(AudioChunk(0, 16000, 0, samples))


def test_streaming_equals_offline(rng):
    samples = hiss(1, 0.1, rng)
    mfcc = Mfcc()
    streamed = join(*map(mfcc.push, random_chunks(samples, rng)), mfcc.flush())
    assert streamed.values.shape == (98, 39)
    assert_array_equal(streamed.stamps_ns, features_of(samples).stamps_ns)
    assert_allclose(streamed.values, features_of(samples).values, atol=1e-3)


def test_gain_and_offset_change_nothing(rng):
    samples = hiss(1, 0.1, rng) + tone(1, 700) * np.linspace(0, 1, 16000, dtype=np.float32)
    assert_allclose(features_of(0.05 * samples + 0.01).values, features_of(samples).values, atol=1e-2)


def test_deltas_are_regression_slopes(rng):
    static, delta, acceleration = features_of(hiss(1, 0.1, rng)).values.reshape(-1, 13, 3).transpose(2, 0, 1)
    for values, slopes in ((static, delta), (delta, acceleration)):
        assert_allclose(slopes[50], np.polyfit(np.arange(5), values[48:53], 1)[0], atol=1e-4)


def test_a_tone_lands_in_its_mel_band():
    def mel(hz):
        return 2595 * np.log10(1 + hz / 700)

    centres = np.linspace(mel(60), mel(7400), BANDS + 2)[1:-1]
    band = np.abs(centres - mel(2000)).argmin()
    assert (power_spectra(tone(0.1, 2000)) @ mel_filters())[0].argmax() == band
    cepstra = features_of(np.concatenate([np.zeros(4000, np.float32), tone(0.1, 2000)])).values[-3, ::3]
    assert abs(fft.idct(cepstra, n=BANDS, norm="ortho").argmax() - band) <= 1  # 13 cepstra blur the bands


def test_digital_silence_gives_finite_features():
    assert np.isfinite(features_of(np.zeros(8000, np.float32)).values).all()
