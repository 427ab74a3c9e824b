"""Writing results without endangering the ones before, and reading files that nobody vouches for."""

import fcntl
import io
import os
import shutil
import tempfile
import threading
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from avkws.errors import AvkwsError


def check_writable(folder: Path) -> None:
    """For use before long work. The folder need not exist yet."""
    try:
        tempfile.TemporaryFile(dir=next(path for path in (folder, *folder.absolute().parents) if path.exists())).close()
    except OSError as error:
        raise AvkwsError(f"cannot write in {folder}: {error.strerror}") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write to. An interruption, a power cut or a full disk leaves the previous file as it was."""
    path = path.resolve()  # a link stays a link
    partial = path.with_name(f"{path.name}.{threading.get_native_id()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield partial
        with partial.open("rb") as written:
            os.fsync(written.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        os.replace(partial, path)
    finally:
        with suppress(OSError):
            partial.unlink()


def write_whole(path: Path, content: bytes) -> None:
    try:
        with replacing(path) as partial:
            partial.write_bytes(content)
    except OSError as error:
        raise AvkwsError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Other processes that ask for the same folder wait."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def read_limited(path: Path, max_bytes: int) -> bytes:
    if (size := path.stat().st_size) > max_bytes:
        raise ValueError(f"{path.name} has more than {max_bytes:,} bytes")
    with path.open("rb") as file:
        return file.read(size)  # a device has no size, and no end


def packed(arrays: Mapping[str, Any]) -> bytes:
    np.savez_compressed(content := io.BytesIO(), **arrays)
    return content.getvalue()


def unpacked(content: bytes, max_bytes: int) -> dict[str, np.ndarray]:
    """Never runs code from it. Anything wrong with it is a ValueError."""
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist()) > max_bytes:
            raise ValueError(f"its arrays have more than {max_bytes:,} bytes")
        return dict(np.load(io.BytesIO(content), allow_pickle=False))
    except (zipfile.BadZipFile, zlib.error, EOFError, MemoryError) as error:
        raise ValueError(str(error)) from error
