"""`log_mel` for a batch, on whichever device holds it."""

import torch
from torch import Tensor

from avkws.audio.log_mel import POWER_FLOOR
from avkws.audio.spectra import HOP, WINDOW


def log_mels(sounds: Tensor, filters: Tensor) -> Tensor:
    """Shape (batch, frames, BANDS). `filters` may differ from one sound to the next."""
    windows = sounds.unfold(1, WINDOW, HOP)
    tapered = (windows - windows.mean(2, keepdim=True)) * torch.hann_window(WINDOW, device=sounds.device)
    return (torch.fft.rfft(tapered).abs().square() @ filters + POWER_FLOOR).log10() / 4 + 1
