"""Manifests: JSON lines that list recordings."""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from avkws.errors import AvkwsError

_WORD = re.compile(r"\w+(?:'\w+)*")


@dataclass(frozen=True)
class Recording:
    media: Path
    speaker: str
    words: tuple[str, ...]
    on_task: bool  # from the main manifest, rather than general speech that backs it up


def words_in(text: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFKC", text).casefold()
    return tuple(_WORD.findall(plain.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")))


def read_recordings(manifest: Path, on_task: bool) -> list[Recording]:
    return [recording for recording, _, _ in transcribed_rows(manifest, on_task)]


def transcribed_rows(manifest: Path, on_task: bool) -> Iterator[tuple[Recording, str, dict[str, Any]]]:
    """Each line's recording, its place for error messages, and its fields."""
    for place, media, row in manifest_rows(manifest):
        if not isinstance(row.get("text"), str):
            raise AvkwsError(f'{place}: "text" must give the words spoken')
        if row.get("speaker") in (None, ""):
            raise AvkwsError(f'{place}: "speaker" must name the speaker')
        words = words_in(row["text"])
        speaker = str(row["speaker"]).strip().casefold()
        yield Recording(media, speaker if on_task else f"{manifest.resolve()}:{speaker}", words, on_task), place, row


def read_media(manifest: Path) -> list[Path]:
    return [media for _, media, _ in manifest_rows(manifest)]


def manifest_rows(manifest: Path) -> Iterator[tuple[str, Path, dict[str, Any]]]:
    """Each line's place for error messages, its recording, and its fields."""
    try:
        lines = manifest.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise AvkwsError(f"{manifest}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise AvkwsError(f"{manifest}: a manifest must be UTF-8 text") from error
    numbered = [(f"{manifest}, line {number}", line) for number, line in enumerate(lines, 1) if line.strip()]
    if not numbered:
        raise AvkwsError(f"{manifest}: the manifest lists no recordings")
    for place, line in numbered:
        try:
            row = json.loads(line)
        except json.JSONDecodeError as error:
            raise AvkwsError(f"{place}: each line must be one JSON object ({error.msg})") from error
        if not isinstance(row, dict) or not isinstance(row.get("media"), str):
            raise AvkwsError(f'{place}: "media" must give the path of a recording')
        if not (media := manifest.parent / row["media"]).is_file():
            raise AvkwsError(f"{place}: no such file: {media}")
        yield place, media, row
