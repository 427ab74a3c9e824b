"""Plays a batch of scenes, with what a room, its noises and a microphone do to them."""

import numpy as np
import torch
from scipy.fft import next_fast_len
from torch import Tensor
from torch.nn import functional

from avkws.audio.encoder import DELAY_FRAMES, LEAD_SAMPLES
from avkws.audio.log_mel import BIN_HZ, mel_filters
from avkws.audio.spectra import HOP
from avkws.training.neural.machines import made_up_noise
from avkws.training.neural.spectra import log_mels
from avkws.training.neural.tape import STORED_LEVEL
from avkws.units import SAMPLE_RATE_HZ

# How likely each background is, and its level in dB for babble, two recordings, made-up noise and white noise.
_OFF = -200
_BACKGROUNDS = {
    "none": (0.14, (_OFF, _OFF, _OFF, _OFF, _OFF)),
    "babble": (0.33, (0, _OFF, _OFF, _OFF, _OFF)),
    "crowd": (0.12, (0, -4, -10, _OFF, _OFF)),
    "recorded": (0.17, (_OFF, 0, _OFF, _OFF, _OFF)),
    "mixed": (0.16, (_OFF, 0, -4, -3, _OFF)),
    "steady": (0.08, (_OFF, _OFF, _OFF, _OFF, 0)),
}
FEWEST_TALKERS, MOST_TALKERS = 5, 13
ROOM_SHARE, ECHO_SAMPLES = 0.3, 10_000
MADE_UP_PIECES, PIECE_SAMPLES = 300, 4 * SAMPLE_RATE_HZ
TAPS, PHASES = 8, 64
_KNOTS_HZ = (0, 100, 250, 500, 900, 1500, 2500, 4000, 6000, 8000)


class Surroundings:
    def __init__(self, tape: Tensor, noise: Tensor) -> None:
        """Both are 16-bit sound at STORED_LEVEL, on the device that is to do the work."""
        self._tape, self._noise, self.device = tape, noise, tape.device
        rng = np.random.default_rng(0)
        self._made_up = self._put(np.concatenate([made_up_noise(PIECE_SAMPLES, rng) for _ in range(MADE_UP_PIECES)]))
        self._filters = self._put(np.stack([mel_filters(warp) for warp in np.linspace(0.9, 1.1, 11)]))
        self._shares = self._put(np.cumsum([share for share, _ in _BACKGROUNDS.values()][:-1]))
        self._levels_db = self._put(np.array([levels for _, levels in _BACKGROUNDS.values()]))
        offsets = np.arange(1 - TAPS // 2, 1 + TAPS // 2)[:, None] - np.arange(PHASES) / PHASES
        self._lanczos = self._put(np.sinc(offsets) * np.sinc(offsets / (TAPS // 2)))
        self._bin_hz = self._put(BIN_HZ)
        self._knots = self._put(np.stack([np.interp(BIN_HZ, _KNOTS_HZ, row) for row in np.eye(len(_KNOTS_HZ))]))

    def hear(self, cues: Tensor) -> Tensor:
        """The network's spectra for all but the first DELAY_FRAMES of the cues, which have shape (batch, frames, 3)."""
        speech = self._played(cues)
        count, length = speech.shape
        size = next_fast_len(length + ECHO_SAMPLES, real=True)
        speech = torch.fft.irfft(torch.fft.rfft(speech, size) * self._room(count, size, ROOM_SHARE, 4), size)
        hiss = torch.randn(count, length, device=self.device) * self._gain(count, -70, -35) * self._chance(count, 0.85)
        sound = speech[:, :length] + self._background(count, length, size) + hiss
        sound *= torch.where(self._chance(count, 0.6), self._gain(count, -34, -18), self._gain(count, -58, -2))
        filters = self._filters[torch.randint(len(self._filters), (count,), device=self.device)]
        return log_mels(sound[:, DELAY_FRAMES * HOP - LEAD_SAMPLES :].clamp(-1, 1), filters * self._microphone(count))

    def _played(self, cues: Tensor) -> Tensor:
        """At a level of about 1."""
        places, speeds, gains = cues[..., None].unbind(2)
        ticks = ((places * HOP + speeds * torch.arange(HOP, device=self.device)) * PHASES).long()
        nearest, phases = (ticks // PHASES - TAPS // 2 + 1).clamp(0, len(self._tape) - TAPS), ticks % PHASES
        sound = torch.zeros(ticks.shape, device=self.device)
        for tap, weights in enumerate(self._lanczos):
            sound.addcmul_(self._tape[tap:][nearest], weights[phases])
        return (sound * (gains.float() / STORED_LEVEL)).flatten(1)

    def _background(self, count: int, length: int, size: int) -> Tensor:
        talkers = self._uniform(count, FEWEST_TALKERS, MOST_TALKERS + 1).long()
        babble = torch.zeros(count, length, device=self.device)
        for number in range(MOST_TALKERS):
            babble.addcmul_(self._excerpts(self._tape, count, length), self._gain(count, -2, 2) * (number < talkers))
        parts = (
            babble,
            self._excerpts(self._noise, count, length, 2 ** self._uniform(count, -0.4, 0.4)),
            self._excerpts(self._noise, count, length, 2 ** self._uniform(count, -1.5, 1)),
            self._excerpts(self._made_up, count, length, 2 ** self._uniform(count, -0.5, 0.5)),
            torch.randn(count, length, device=self.device),
        )
        levels_db = self._levels_db[torch.searchsorted(self._shares, self._uniform(count, 0, 1)[:, 0])]
        gains = 10 ** ((levels_db + 4 * torch.randn_like(levels_db)) / 20)
        noise = torch.zeros_like(babble)
        for part, gain in zip(parts, gains.T[..., None], strict=True):
            noise.addcmul_(part, gain / (part.std(1, keepdim=True) + 1e-3))
        slope = self._uniform(count, -4, 1) * torch.arange(len(_KNOTS_HZ), device=self.device)
        colour = 10 ** (((slope + 5 * torch.randn_like(slope)) * self._chance(count, 0.5)) @ self._knots / 20)
        colour = functional.interpolate(colour[:, None], size // 2 + 1, mode="linear")[:, 0]
        noise = torch.fft.irfft(torch.fft.rfft(noise, size) * colour * self._room(count, size, 0.4, 12), size)
        noise = noise[:, :length]
        # Among a few talkers, each must be well below the nearest one.
        loudest_db = torch.where(levels_db[:, :1] > _OFF, (1.5 * talkers - 13).clamp(max=2), 6)
        gain = 10 ** ((loudest_db - 22 * self._uniform(count, 0, 1)) / 20) * (levels_db.amax(1, keepdim=True) > _OFF)
        return noise * (gain / (noise.std(1, keepdim=True) + 1e-9))

    def _excerpts(self, source: Tensor, count: int, length: int, speeds: Tensor | None = None) -> Tensor:
        steps = torch.arange(length, device=self.device)
        starts = torch.randint(len(source), (count, 1), device=self.device)
        return source[(starts + (steps if speeds is None else (steps * speeds).long())) % len(source)].float()

    def _room(self, count: int, size: int, share: float, loudest_db: float) -> Tensor:
        """The spectrum of the direct sound, and of echoes that fall by 60 dB in the reverberation time."""
        seconds = torch.arange(ECHO_SAMPLES, device=self.device) / SAMPLE_RATE_HZ
        echoes = torch.randn(count, ECHO_SAMPLES, device=self.device)
        echoes = torch.where(seconds < 0.04, echoes**5 / 30, echoes)  # the first ones are few and strong
        echoes *= 1e-3 ** (seconds / self._uniform(count, 0.15, 0.9)) * (seconds > self._uniform(count, 0.002, 0.012))
        response = functional.normalize(echoes) * self._gain(count, -12, loudest_db) * self._chance(count, share)
        response[:, 0] = 1
        return torch.fft.rfft(functional.normalize(response), size)

    def _microphone(self, count: int) -> Tensor:
        """Shape (batch, bins, 1): a smooth change of power with frequency, and now and then a narrow band."""
        response_db = 3 * torch.randn(count, len(_KNOTS_HZ), device=self.device) @ self._knots
        response_db -= 50 * (self._chance(count, 0.1) & (self._bin_hz > self._uniform(count, 3400, 7000)))
        response_db -= 20 * (self._chance(count, 0.1) & (self._bin_hz < self._uniform(count, 100, 400)))
        return 10 ** (response_db[..., None] / 10)

    def _uniform(self, count: int, lowest: float, highest: float) -> Tensor:
        return torch.empty(count, 1, device=self.device).uniform_(lowest, highest)

    def _gain(self, count: int, lowest_db: float, highest_db: float) -> Tensor:
        return 10 ** (self._uniform(count, lowest_db, highest_db) / 20)

    def _chance(self, count: int, share: float) -> Tensor:
        return self._uniform(count, 0, 1) < share

    def _put(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).float().to(self.device)
