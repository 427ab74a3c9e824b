"""Runs a step of training on every core, with a progress bar."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from tqdm import tqdm

MAX_THREADS = 8


def in_parallel[Item, Result](title: str, function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    # Threads suffice, since the heavy work is in libraries that release the interpreter lock.
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
        try:
            return list(tqdm(pool.map(function, items), title, len(items), mininterval=1))
        finally:
            pool.shutdown(cancel_futures=True)  # after an error or Ctrl-C, the rest is not worth waiting for
