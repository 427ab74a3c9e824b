import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from support.files import write_media
from support.signals import hiss


class VirtualMicrophone:
    """A private PulseAudio server. What is played into its null sink comes out of its default source."""

    def __init__(self):
        self._temporary = tempfile.TemporaryDirectory()  # pytest's own folders have names too long for a socket
        self._folder, self._processes = Path(self._temporary.name), []
        self.environment = {"PULSE_SERVER": f"unix:{self._folder}/socket", "PULSE_SOURCE": "room.monitor"}

    def __enter__(self):
        self.plug_in()
        return self

    def __exit__(self, *_):
        self.unplug()
        self._temporary.cleanup()

    def plug_in(self):
        (socket := self._folder / "socket").unlink(missing_ok=True)
        modules = [
            f"module-native-protocol-unix auth-anonymous=1 socket={socket}",
            "module-null-sink sink_name=room norewinds=1",
        ]
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", *(f"--load={m}" for m in modules)]
        private = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(self._folder))
        quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        self._processes.append(server := subprocess.Popen(command, env=os.environ | private, **quiet))
        while not socket.exists():
            assert server.poll() is None, "PulseAudio did not start"
            time.sleep(0.05)

    def unplug(self):
        while self._processes:
            (process := self._processes.pop()).kill()
            process.wait()

    def start_playing(self, samples):
        file = write_media(self._folder / f"{len(self._processes)}.wav", samples)
        self._processes.append(subprocess.Popen(["paplay", "--device=room", file], env=os.environ | self.environment))
        return self._processes[-1]

    def play(self, samples):
        assert self.start_playing(samples).wait(60) == 0

    def hiss(self):
        """For a minute. A real microphone is never quite silent."""
        self.start_playing(hiss(60, 0.0005, np.random.default_rng(0)))
