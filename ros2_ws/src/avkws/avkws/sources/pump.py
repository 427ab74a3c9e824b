"""Reads a live device in a thread of its own."""

import threading
from collections.abc import Callable, Generator
from contextlib import closing

type Items[Item] = Generator[Item | None, None, None]  # None while there is nothing to give, so that it can be stopped

STOP_WAIT_S = 2.0


class Pump[Item]:
    def __init__(self, items: Items[Item], deliver: Callable[[Item], None]) -> None:
        self.error: Exception | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(items, deliver), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(STOP_WAIT_S)

    def _run(self, items: Items[Item], deliver: Callable[[Item], None]) -> None:
        try:
            with closing(items):
                for item in items:
                    if self._stopping.is_set():
                        return
                    if item is not None:
                        deliver(item)
        except Exception as error:  # the owner raises or reports it, in its own thread
            self.error = error
