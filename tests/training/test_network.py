import numpy as np
import pytest
from numpy.testing import assert_allclose

from avkws.audio.log_mel import log_mel, mel_filters
from avkws.onnx_steps import Steps, session_of

torch = pytest.importorskip("torch", reason="needs the 'network' extra")

from avkws.training.neural.network import Network  # noqa: E402
from avkws.training.neural.optimiser import Optimiser  # noqa: E402
from avkws.training.neural.spectra import log_mels  # noqa: E402
from avkws.training.visual.network import Network as LipNetwork  # noqa: E402


def test_the_exported_steps_give_what_training_computes_all_at_once():
    torch.manual_seed(0)
    network, mels = Network(2), torch.randn(1, 3 + 256, 80)
    with torch.no_grad():
        for layer in network.layers:
            layer.distance_bias.normal_(0, 3)
        at_once = network(mels, *network.empty_memory(1))[0][0].numpy()
    steps = Steps(session_of(network.exported()))
    stepwise = np.concatenate([steps.take(mels[0, first : first + 11].numpy()) for first in range(0, 256, 8)])
    for part in (slice(120), slice(120, 184), slice(184, None)):  # states, embedding, whole words
        assert_allclose(stepwise[:, part], at_once[:, part], atol=at_once[:, part].std() / 4)


def test_a_layer_learns_from_small_ripples_on_a_large_constant():
    torch.manual_seed(0)
    layer, ripples = torch.nn.Linear(8, 1), torch.randn(4, 64, 8)
    optimiser, inputs, wanted = Optimiser(layer), 100 + ripples, ripples[..., :1]
    with torch.no_grad():
        layer.bias -= layer(inputs).mean()
    for step in range(300):
        loss = (layer(inputs) - wanted).square().mean()
        layer.zero_grad()
        loss.backward()
        optimiser.step(step, 0.02 * (1 - step / 300))
    assert loss < 0.01


def test_the_exported_lip_steps_give_what_training_computes_all_at_once():
    torch.manual_seed(0)
    network, rows = LipNetwork().eval(), torch.rand(1, 20, 2040) / 10
    with torch.no_grad():
        at_once = network(rows, *network.empty_memory(1))[0][0].numpy()
    steps = Steps(session_of(network.exported()))
    assert_allclose(np.concatenate([steps.take(row[None].numpy()) for row in rows[0]]), at_once, atol=at_once.std() / 4)


def test_training_hears_the_spectra_that_the_robot_does(rng):
    sound = rng.normal(0.01, 0.1, 4000).astype(np.float32)
    assert_allclose(
        log_mels(torch.from_numpy(sound)[None], torch.from_numpy(mel_filters()))[0], log_mel(sound), atol=1e-4
    )
