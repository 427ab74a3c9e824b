"""Keeps features on disk, so that training again, or after an interruption, skips the slow parts."""

import hashlib
import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from avkws.files import write_whole

Arrays = dict[str, Any]

_PACKAGE = Path(__file__).parent.parent
_DECODING = ("frames.py", "sources/media.py")
# The code behind each kind of feature. Features made by other code are never reused.
_CODE = {
    "sound": (*_DECODING, "audio/*.py", "evaluation/noise.py", "training/sound_views.py"),
    "faces": (*_DECODING, "vision/*.py", "training/lip_views.py", "training/visual/faces.py"),
}


def default_cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "avkws"


def fingerprint(*parts: object) -> str:
    """A file counts by its path, size and time of change, an array by its content."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path):
            part = (str(part.resolve()), part.stat().st_size, part.stat().st_mtime_ns)
        digest.update(part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode())
    return digest.hexdigest()[:24]


class FeatureCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._code = {
            kind: fingerprint(*(path.read_bytes() for files in patterns for path in sorted(_PACKAGE.glob(files))))
            for kind, patterns in _CODE.items()
        }
        folder.mkdir(parents=True, exist_ok=True)

    def get(self, kind: str, key: tuple[object, ...], compute: Callable[[], Arrays]) -> Arrays:
        path = self._folder / f"{fingerprint(self._code[kind], *key)}.npz"
        if not path.exists():
            np.savez(packed := io.BytesIO(), **compute())
            write_whole(path, packed.getvalue())
        with np.load(path, allow_pickle=False) as stored:
            return dict(stored)
