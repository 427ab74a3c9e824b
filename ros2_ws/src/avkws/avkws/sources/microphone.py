"""A live microphone, which is opened again if it is lost."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from avkws.audio.blocks import BLOCK_SAMPLES, BlockCutter
from avkws.audio.channels import ChannelPicker
from avkws.errors import AvkwsError
from avkws.events import AudioChunk
from avkws.limits import MAX_CHANNELS
from avkws.sources.pump import Items
from avkws.units import SAMPLE_RATE_HZ, SECOND, samples_to_ns

ANY_CHANNEL = -1
BUFFER_S = 0.5  # how long the reader may be held up before sound is lost; it adds no delay
STALL_S, FIRST_SOUND_S, RETRY_S, POLL_S = 1.0, 4.0, 0.5, 0.01
OTHER_RATES_HZ = (48_000, 44_100, 16_000, 32_000, 96_000, 8_000)
MOST_REAL_CHANNELS = 16  # a sound server claims more, and mixes down to what it is asked for
_CARD_NUMBER = re.compile(r"(?<=\(hw:)\d+")  # it changes when the device is plugged in again


class Microphone:
    def __init__(
        self, device: str, now_ns: Callable[[], int], report: Callable[[str], None], channel: int = ANY_CHANNEL
    ) -> None:
        """`device` is a number, a part of a name, or empty for the system's default."""
        if not ANY_CHANNEL <= channel < MAX_CHANNELS:
            raise AvkwsError(f"the channel must be from 0 to {MAX_CHANNELS - 1}, or {ANY_CHANNEL} for the best")
        self._sounddevice = sounddevice = _load_sounddevice()
        self._now_ns, self._report, self._channel = now_ns, report, channel
        self.gaps = 0
        try:
            description = sounddevice.query_devices(int(device) if device.isdecimal() else device or None, "input")
            self.name: str = description["name"]
            self._stream = self._open(description)
        except (sounddevice.PortAudioError, ValueError) as error:
            inputs = [f"{d['index']}: {d['name']}" for d in input_devices()]
            cause = f"cannot open the microphone {device!r}" if device else "cannot open a microphone"
            detail = f" ({str(error).splitlines()[0]})" if inputs else ""
            raise AvkwsError(
                f"{cause}{detail}. Input devices: {'; '.join(inputs) or 'none'}. "
                "To play a recording instead, use './avkws run --input FILE' or 'avkws spot FILE'"
            ) from error

    def chunks(self) -> Items[AudioChunk]:
        """Blocks of 16 kHz sound, stamped by counting samples. The device is released when this is closed."""
        cutter, last_end_ns = BlockCutter(), None
        while True:
            try:
                for chunk in self._reads():
                    if chunk and chunk.sample_index == 0 and last_end_ns is not None:
                        self.gaps += 1
                        self._report(
                            f"{abs(chunk.stamp_ns - last_end_ns) / SECOND:.1f} s of sound were lost; hearing again"
                        )
                    last_end_ns = chunk.end_ns if chunk else last_end_ns
                    yield from cutter.push(chunk) if chunk else [None]
            except (self._sounddevice.PortAudioError, TimeoutError) as error:
                self._report(f"lost the microphone {self.name!r} ({error}); waiting for it")
            finally:
                self._stream.close()
            yield from cutter.flush()
            while not self._reopen():
                yield None

    def _open(self, description: dict[str, Any]) -> Any:
        """In its own rate if it will, and with all its channels, since the speech may be on any."""
        most = description["max_input_channels"]
        counts = (most if most <= MOST_REAL_CHANNELS else max(2, self._channel + 1), 2, 1)
        refusal: Exception = ValueError(f"it has no channel {self._channel}; they count from 0")
        for rate_hz in dict.fromkeys((round(description["default_samplerate"]), *OTHER_RATES_HZ)):
            for channels in dict.fromkeys(count for count in counts if self._channel < count <= most):
                block = rate_hz * BLOCK_SAMPLES // SAMPLE_RATE_HZ
                try:
                    return self._sounddevice.InputStream(
                        rate_hz, block, description["index"], channels, "float32", BUFFER_S
                    )
                except self._sounddevice.PortAudioError as error:
                    refusal = error
        raise refusal

    def _reopen(self) -> bool:
        time.sleep(RETRY_S)
        with suppress(self._sounddevice.PortAudioError):
            self._sounddevice._terminate()  # PortAudio lists the devices only as it starts
        with suppress(self._sounddevice.PortAudioError, ValueError):
            self._sounddevice._initialize()
            if same := same_device(self.name, input_devices()):
                self._stream = self._open(same)
                return True
        return False

    def _reads(self) -> Iterator[AudioChunk | None]:
        stream, picker, index = self._stream, ChannelPicker(), 0
        rate_hz, deadline_s = round(stream.samplerate), time.monotonic() + FIRST_SOUND_S
        stream.start()
        while True:
            # A read would wait for ever on some devices that are gone.
            if (missing := stream.blocksize - stream.read_available) > 0:
                if time.monotonic() > deadline_s:
                    raise TimeoutError("it gives no sound")
                time.sleep(min(missing / rate_hz, POLL_S))
                yield None
                continue
            samples, overflowed = stream.read(stream.blocksize)
            index, deadline_s = 0 if overflowed else index, time.monotonic() + STALL_S
            stamp_ns = self._now_ns() - samples_to_ns(len(samples) + stream.read_available, rate_hz)
            mono = picker.push(samples, rate_hz) if self._channel == ANY_CHANNEL else samples[:, self._channel]
            yield AudioChunk(stamp_ns, rate_hz, index, mono)
            index += len(samples)


def input_devices() -> list[dict[str, Any]]:
    return [device for device in _load_sounddevice().query_devices() if device["max_input_channels"]]


def same_device(name: str, devices: list[dict[str, Any]]) -> dict[str, Any] | None:
    alike = [device for device in devices if _CARD_NUMBER.sub("", device["name"]) == _CARD_NUMBER.sub("", name)]
    return min(alike, key=lambda device: device["name"] != name, default=None)


def _load_sounddevice() -> Any:
    # Importing it opens the sound system, which files and bags have no need of.
    try:
        import sounddevice
    except OSError as error:
        raise AvkwsError("a microphone needs PortAudio: run 'sudo apt install libportaudio2'") from error
    return sounddevice
