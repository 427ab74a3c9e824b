"""A file or a bag, played back as devices would have delivered it."""

import heapq
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from avkws.audio.blocks import BLOCK_SAMPLES, rechunk
from avkws.events import AudioChunk, Capture, Sense, VideoFrame
from avkws.sources.media import MediaFile


class Source(Protocol):
    senses: frozenset[Sense]
    start_ns: int

    def sound(self) -> Iterator[AudioChunk]: ...

    def pictures(self) -> Iterator[VideoFrame]: ...


def open_recording(path: Path) -> Source:
    if path.is_dir() or (path.is_file() and path.suffix.lower() in (".mcap", ".db3")):
        from avkws.sources.bag import Bag  # its library would add a fifth to the time that a short file takes

        return Bag(path)
    return MediaFile(path)


def captures(source: Source, senses: frozenset[Sense], chunk_samples: int = BLOCK_SAMPLES) -> Iterator[Capture]:
    """Pictures, and 16 kHz sound in chunks of one size, in the order in which they were complete."""
    tracks: list[Iterator[Capture]] = []
    if Sense.AUDIO in senses & source.senses:
        tracks.append(rechunk(source.sound(), chunk_samples))
    if Sense.VISUAL in senses & source.senses:
        tracks.append(source.pictures())
    return heapq.merge(*tracks, key=lambda capture: capture.end_ns)
