"""A live microphone, which is opened again if it is lost."""

import fcntl
import json
import math
import select
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, cast

import numpy as np

from avkws.audio.blocks import BlockCutter
from avkws.audio.channels import ChannelPicker
from avkws.errors import AvkwsError
from avkws.events import AudioChunk
from avkws.limits import MAX_CHANNELS
from avkws.sources import portaudio
from avkws.sources.pump import Items
from avkws.units import SECOND

ANY_CHANNEL = -1
RETRY_S, POLL_S = 0.5, 0.2
PIPE_BYTES = 2**20  # some seconds of sound, for when this process is held up


class Microphone:
    def __init__(
        self, device: str, now_ns: Callable[[], int], report: Callable[[str], None], channel: int = ANY_CHANNEL
    ) -> None:
        """`device` is a number, a part of a name, or empty for the system's default."""
        if not ANY_CHANNEL <= channel < MAX_CHANNELS:
            raise AvkwsError(f"the channel must be from 0 to {MAX_CHANNELS - 1}, or {ANY_CHANNEL} for the best")
        self._device, self._now_ns, self._report, self._channel = device, now_ns, report, channel
        self.name, self.gaps = "", 0
        self._open()

    def chunks(self) -> Items[AudioChunk]:
        """Blocks of 16 kHz sound, stamped by counting samples. The device is released when this is closed."""
        cutter, last_end_ns = BlockCutter(), None
        while True:
            try:
                for chunk in self._reads():
                    if chunk and chunk.sample_index == 0 and last_end_ns is not None:
                        self.gaps += 1
                        lost_s = abs(chunk.stamp_ns - last_end_ns) / SECOND
                        self._report(f"{lost_s:.1f} s of sound were lost; hearing again")
                    last_end_ns = chunk.end_ns if chunk else last_end_ns
                    yield from cutter.push(chunk) if chunk else [None]
            finally:
                self._close()
            self._report(f"lost the microphone {self.name!r}; waiting for it")
            yield from cutter.flush()
            while not self._reopen():
                yield None

    def _open(self) -> None:
        command = [sys.executable, "-P", "-m", portaudio.__name__, self._device, str(self._channel), self.name]
        # In a session of its own, so that Ctrl-C does not look like a lost microphone. ALSA's chatter is dropped.
        self._reader = subprocess.Popen(
            command, bufsize=0, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
        )
        self._pipe = cast(IO[bytes], self._reader.stdout)
        with suppress(PermissionError):
            fcntl.fcntl(self._pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
        answer = json.loads(self._pipe.readline() or '{"error": "the sound system does not answer"}')
        if "error" in answer:
            self._close()
            raise AvkwsError(answer["error"])
        self.name, self._rate_hz, self._shape = answer["name"], answer["rate_hz"], answer["shape"]

    def _close(self) -> None:
        with self._reader:
            self._reader.kill()

    def _reopen(self) -> bool:
        time.sleep(RETRY_S)
        with suppress(AvkwsError):
            self._open()
            return True
        return False

    def _reads(self) -> Iterator[AudioChunk | None]:
        """Until the device is lost."""
        picker, index, header = ChannelPicker(), 0, portaudio.BLOCK_HEADER
        size, block = header.size + 4 * math.prod(self._shape), b""
        while True:
            if not select.select([self._pipe], [], [], POLL_S)[0]:
                yield None
                continue
            if not (part := self._pipe.read(size - len(block))):
                return
            if len(block := block + part) < size:
                continue
            monotonic_ns, overflowed = header.unpack_from(block)
            samples, block = np.frombuffer(block[header.size :], np.float32).reshape(self._shape), b""
            mono = picker.push(samples, self._rate_hz) if self._channel == ANY_CHANNEL else samples[:, self._channel]
            index = 0 if overflowed else index
            yield AudioChunk(self._now_ns() - time.monotonic_ns() + monotonic_ns, self._rate_hz, index, mono)
            index += len(samples)
