"""Reads a microphone in a process of its own, since PortAudio can hang for good on a device that is gone.

Its output is a line of JSON with the format or an error, and then each block of floats behind its BLOCK_HEADER.
"""

import json
import re
import signal
import struct
import sys
import time
from typing import Any

from avkws.errors import AvkwsError

BLOCK_HEADER = struct.Struct("<q?")  # the monotonic time of the first sample, and whether sound was lost before it
BLOCKS_PER_S = 25
BUFFER_S = 0.5  # how long the reader may be held up before sound is lost; it adds no delay
OPENING_S, STALL_S = 10.0, 1.0
OTHER_RATES_HZ = (48_000, 44_100, 16_000, 32_000, 96_000, 8_000)
MOST_REAL_CHANNELS = 16  # a sound server claims more, and mixes down to what it is asked for
_CARD_NUMBER = re.compile(r"(?<=\(hw:)\d+")  # it changes when the device is plugged in again


def input_devices() -> list[dict[str, Any]]:
    return [device for device in _sounddevice().query_devices() if device["max_input_channels"]]


def same_device(name: str, devices: list[dict[str, Any]]) -> dict[str, Any] | None:
    alike = [device for device in devices if _CARD_NUMBER.sub("", device["name"]) == _CARD_NUMBER.sub("", name)]
    return min(alike, key=lambda device: device["name"] != name, default=None)


def _sounddevice() -> Any:
    # Importing it opens the sound system, which files and bags have no need of.
    try:
        import sounddevice
    except OSError as error:
        raise AvkwsError("a microphone needs PortAudio: run 'sudo apt install libportaudio2'") from error
    return sounddevice


def _started(device: str, channel: int, last_name: str) -> tuple[str, Any]:
    """Once a microphone has been heard, only one of the same name will do."""
    sounddevice = _sounddevice()
    try:
        if not last_name:
            found = sounddevice.query_devices(int(device) if device.isdecimal() else device or None, "input")
        elif not (found := same_device(last_name, input_devices())):
            raise ValueError("it is gone")
        (stream := _stream(found, channel)).start()
    except (sounddevice.PortAudioError, ValueError) as error:
        inputs = [f"{entry['index']}: {entry['name']}" for entry in input_devices()]
        cause = f"cannot open the microphone {device!r}" if device else "cannot open a microphone"
        detail = f" ({str(error).splitlines()[0]})" if inputs else ""
        raise AvkwsError(
            f"{cause}{detail}. Input devices: {'; '.join(inputs) or 'none'}. "
            "To play a recording instead, use './avkws run --input FILE' or 'avkws spot FILE'"
        ) from error
    return found["name"], stream


def _stream(device: dict[str, Any], channel: int) -> Any:
    """In its own rate if it will, and with all its channels, since the speech may be on any."""
    sounddevice, most = _sounddevice(), device["max_input_channels"]
    counts = (most if most <= MOST_REAL_CHANNELS else max(2, channel + 1), 2, 1)
    refusal: Exception = ValueError(f"it has no channel {channel}; they count from 0")
    for rate_hz in dict.fromkeys((round(device["default_samplerate"]), *OTHER_RATES_HZ)):
        for channels in dict.fromkeys(count for count in counts if channel < count <= most):
            try:
                block = rate_hz // BLOCKS_PER_S
                return sounddevice.RawInputStream(rate_hz, block, device["index"], channels, "float32", BUFFER_S)
            except sounddevice.PortAudioError as error:
                refusal = error
    raise refusal


def _capture(device: str, channel: int, last_name: str) -> None:
    signal.setitimer(signal.ITIMER_REAL, OPENING_S)  # with no handler, the alarm ends the process wherever it hangs
    try:
        name, stream = _started(device, channel, last_name)
    except AvkwsError as error:
        print(json.dumps({"error": str(error)}), flush=True)
        return
    rate_hz = round(stream.samplerate)
    print(json.dumps({"name": name, "rate_hz": rate_hz, "shape": [stream.blocksize, stream.channels]}), flush=True)
    while True:
        samples, overflowed = stream.read(stream.blocksize)
        stamp_ns = time.monotonic_ns() - (stream.blocksize + stream.read_available) * 10**9 // rate_hz
        signal.setitimer(signal.ITIMER_REAL, STALL_S)
        sys.stdout.buffer.write(BLOCK_HEADER.pack(stamp_ns, overflowed) + samples[:])
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _capture(sys.argv[1], int(sys.argv[2]), sys.argv[3])
