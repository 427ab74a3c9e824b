"""Keeps each word's template beside its takes. The takes are the record: another model learns from them afresh."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from avkws.audio.encoder import LIKENESS_SIZE, Encoder
from avkws.enrolled.takes import MAX_FILE_BYTES, read_take
from avkws.enrolled.teaching import taught
from avkws.enrolled.template import Template
from avkws.errors import AvkwsError
from avkws.files import packed, read_limited, unpacked, write_whole
from avkws.vision.lip_network import LipNetwork
from avkws.words.phones import STATE_COUNT

METHOD = b"1"  # a change to how words are taught changes this


def lesson_path(takes: Sequence[Path], encoder: Encoder, lips: LipNetwork | None) -> Path:
    """A take is named after its content, and the lips' last layer tells them from any others."""
    networks = encoder.checksum.to_bytes(4) + (lips.state_biases.tobytes() if lips else b"")
    digest = hashlib.sha256(METHOD + networks + b"/".join(bytes(Path(take.name)) for take in takes)).hexdigest()
    return takes[0].with_name(f"lesson-{digest[:16]}.npz")


def template_of(takes: Sequence[Path], encoder: Encoder, lips: LipNetwork | None) -> Template:
    path = lesson_path(takes, encoder, lips)
    with suppress(OSError, ValueError, TypeError):
        kept = Template(**unpacked(read_limited(path, MAX_FILE_BYTES), MAX_FILE_BYTES))
        if (kept.likeness.shape, kept.lips.shape) == ((len(kept.lips), LIKENESS_SIZE), (len(kept.lips), STATE_COUNT)):
            return kept
    template = taught([read_take(take) for take in takes], encoder, lips)
    with suppress(AvkwsError, OSError):  # in a folder that is read-only, it is taught at each start
        write_whole(path, packed(asdict(template)))
    return template
