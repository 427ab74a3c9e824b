"""Manifest rows for corpora as they lie on disk."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from avkws.errors import AvkwsError
from avkws.terminal import say

Row = dict[str, Any]

GRID_TICKS_PER_S = 25_000
GRID_PAUSES = ("sil", "sp")
# A GRID sentence's name has a sign for each word: its first letter, or the digit.
GRID_SLOTS = (
    "bin lay place set",
    "blue green red white",
    "at by in with",
    " ".join(ascii_lowercase),
    "zero one two three four five six seven eight nine",
    "again now please soon",
)
SOUND_SUFFIXES = {".aac", ".flac", ".m4a", ".mp3", ".ogg", ".opus", ".wav"}
VIDEO_SUFFIXES = {".avi", ".mkv", ".mov", ".mp4", ".mpg", ".webm"}


def grid_rows(folder: Path) -> Iterator[Row]:
    """Videos lie anywhere under a speaker's folder (s1, s2, ...), and .align files anywhere at all."""
    alignments = defaultdict(list)
    for path in _visible_files(folder, {".align"}):
        alignments[path.stem].append(path)
    unaligned = 0
    for video in _visible_files(folder, {".mpg"}):
        speaker = _grid_speaker(video)
        found = alignments[video.stem]
        found = [path for path in found if _grid_speaker(path) == speaker] if len(found) > 1 else found
        if not (speaker and found):
            unaligned += 1
            continue
        words = _grid_words(found[0])
        yield {"media": video, "speaker": speaker, "text": " ".join(word for word, _, _ in words), "words": words}
    if unaligned:
        say(f"leaving out {unaligned} videos that have no .align file, or are in no speaker's folder")


def lombard_rows(folder: Path) -> Iterator[Row]:
    """Lombard GRID's silent videos from the front, with the times of each word's phones."""
    unusable = 0
    for video in _visible_files(folder / "front", {".mov"}):
        name = re.fullmatch(r"(s\d+)_[lp]_([blps][bgrw][abiw][a-z][1-9z][anps])", video.stem)
        alignment = folder / "alignment" / f"{video.stem}.json"
        if not (name and alignment.is_file()):
            unusable += 1
            continue
        words = [_grid_word(slot.split(), sign) for slot, sign in zip(GRID_SLOTS, name[2], strict=True)]
        yield {"media": video, "speaker": name[1], "text": " ".join(words), "phone_edges": _phone_edges(alignment)}
    if unusable:
        say(f"leaving out {unusable} videos that are marked as wrong, or have no alignment")


def word_folder_rows(folder: Path) -> Iterator[Row]:
    """Each subfolder is named for what is said in it. A file's name, up to any underscore, names the speaker."""
    for path in _visible_files(folder, SOUND_SUFFIXES | VIDEO_SUFFIXES):
        word, *inner = path.relative_to(folder).parts
        if inner:
            speaker = path.stem.split("_")[0] if "_" in path.stem else "unknown"
            yield {"media": path, "speaker": speaker, "text": word.replace("_", " ")}


def _visible_files(folder: Path, suffixes: set[str]) -> list[Path]:
    """Names that begin with . or _ are by-products, such as __MACOSX or Speech Commands' background noise."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.casefold() in suffixes and not any(part[0] in "._" for part in path.relative_to(folder).parts)
    )


def _grid_speaker(path: Path) -> str | None:
    names = (re.match(r"s\d+(?![^\W_])", part) for part in reversed(path.absolute().parent.parts))
    return next((name.group() for name in names if name), None)


def _grid_words(path: Path) -> list[tuple[str, float, float]]:
    try:
        lines = [line.split() for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
        timed = [(word, int(start) / GRID_TICKS_PER_S, int(end) / GRID_TICKS_PER_S) for start, end, word in lines]
    except ValueError as error:
        raise AvkwsError(f"{path}: each line must be a start, an end and a word") from error
    return [entry for entry in timed if entry[0] not in GRID_PAUSES]


def _grid_word(choices: list[str], sign: str) -> str:
    return choices[int(sign)] if sign.isdigit() else next(word for word in choices if word[0] == sign)


def _phone_edges(path: Path) -> list[list[float]]:
    """For each word, when each phone begins and the last one ends. A phone's suffix gives its place in the word."""
    words: list[list[float]] = []
    try:
        (phones,) = json.loads(path.read_bytes()).values()
        for phone in (phone for phone in phones if not phone["phone"].startswith("SIL")):
            words += [[phone["offset"]]] if phone["phone"].endswith(("_B", "_S")) else []
            words[-1].append(round(phone["offset"] + phone["duration"], 3))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise AvkwsError(f"{path}: it is no alignment of Lombard GRID") from error
    return words
