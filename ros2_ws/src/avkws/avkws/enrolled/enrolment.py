"""Adds a word's takes to a vocabulary."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from avkws.enrolled.lessons import lesson_path, template_of
from avkws.enrolled.takes import BadTakeError, Take, read_take, take_from
from avkws.enrolled.teaching import agreements
from avkws.errors import AvkwsError
from avkws.events import AudioChunk, Capture, Kind, Modality
from avkws.files import check_writable, locked, write_whole
from avkws.pipeline import Pipeline
from avkws.sources.recording import captures, open_recording
from avkws.typed.model import PhoneModel
from avkws.units import SAMPLE_RATE_HZ
from avkws.words.editing import with_takes
from avkws.words.lexicon import MAX_PHRASE_LETTERS
from avkws.words.vocabulary import MAX_TAKES, Keyword, Vocabulary, label_key
from avkws.words.vocabulary_file import BUNDLED, content_of, vocabulary_in

ADVISED_TAKES = 5
SHORT_WORD_FRAMES = 30
MIN_PEERS, STRAY_SHARE = 2, 0.65  # a take strays if it agrees with the others this much less than they do
CHECKED_TAKES = 8


class Enrolment:
    """Checks all that it can when it is made, before anyone has spoken."""

    def __init__(self, model: PhoneModel, label: str, vocabulary: Path, report: Callable[[str], None]) -> None:
        if not label_key(label) or "," in label or len(label) > MAX_PHRASE_LETTERS or not label.isprintable():
            raise AvkwsError(
                f"a keyword needs a letter or digit, no comma, and {MAX_PHRASE_LETTERS} characters at most"
            )
        if bundled := BUNDLED.get(str(vocabulary)):
            raise AvkwsError(f"the vocabulary {str(vocabulary)!r} is bundled: copy {bundled} and name the copy")
        self._model, self._label, self._path = model, label.strip(), vocabulary.expanduser().resolve()
        self._report = report
        check_writable(self._path.parent)
        self._read()

    def takes_in(self, files: Sequence[Path]) -> dict[str, Take]:
        """By name. A bad one is reported and left out."""
        if len(files) > MAX_TAKES:
            raise AvkwsError(f"a keyword may have {MAX_TAKES} takes at most")
        takes = {}
        for file in files:
            try:
                takes[str(file)] = self.take_from(captures(open_recording(file), Modality.BOTH.senses))
            except BadTakeError as error:
                self._report(f"skipped {file}: {error}")
            except AvkwsError as error:
                self._report(f"skipped {error}")
        return takes

    def take_from(self, recorded: Iterable[Capture]) -> Take:
        return take_from(recorded, self._model.encoder, self._model.lips)

    def save(self, named: Mapping[str, Take], kind: Kind | None = None, replace: bool = False) -> Keyword:
        if not named:
            raise AvkwsError(f"there is no usable take of {self._label!r}, so nothing was changed")
        keyword = self._write(self._without_strays(named), kind, replace)
        for warning in self._warnings(keyword):
            self._report(f"warning: {warning}")
        return keyword

    def _without_strays(self, named: Mapping[str, Take]) -> list[Take]:
        if len(named) <= MIN_PEERS:
            return list(named.values())
        table = agreements(list(named.values()), self._model.encoder)
        np.fill_diagonal(table, np.nan)
        typical = dict(zip(named, np.nanmedian(table, axis=1), strict=True))
        least = STRAY_SHARE * np.median(list(typical.values()))
        for name in (name for name in named if typical[name] < least):
            self._report(f"skipped {name}: it sounds like another word than the other takes")
        return [take for name, take in named.items() if typical[name] >= least]

    def _write(self, takes: Sequence[Take], kind: Kind | None, replace: bool) -> Keyword:
        """The vocabulary is written last, so that it is whole whenever this is interrupted."""
        folder, model = self._path.with_name(f"{self._path.stem}.takes"), self._model
        contents = {folder / f"{hashlib.sha256(c).hexdigest()[:16]}.npz": c for c in map(Take.stored, takes)}
        with locked(self._path.parent):
            content, vocabulary = self._read()
            earlier = keyword.takes if (keyword := self._keyword_in(vocabulary)) else ()
            if len(paths := list(dict.fromkeys([*(() if replace else earlier), *contents]))) > MAX_TAKES:
                raise AvkwsError(f"a keyword may have {MAX_TAKES} takes at most")
            changed = with_takes(content, self._path, self._label, paths, kind)
            keyword = self._keyword_in(vocabulary_in(changed, self._path))
            assert keyword is not None
            for path, stored in contents.items():
                write_whole(path, stored)
            template_of(paths, model.encoder, model.lips)
            write_whole(self._path, changed)
            if earlier and list(earlier) != paths:
                lesson_path(earlier, model.encoder, model.lips).unlink(missing_ok=True)
        return keyword

    def _warnings(self, keyword: Keyword) -> Iterator[str]:
        takes = [read_take(path) for path in keyword.takes[-CHECKED_TAKES:]]
        if len(takes) < ADVISED_TAKES:
            yield f"{keyword.label!r} has {len(takes)} takes, and needs about {ADVISED_TAKES} by several people"
        if np.median([take.word_frames for take in takes]) < SHORT_WORD_FRAMES:
            yield f"{keyword.label!r} is very short, and so unreliable; two syllables or more work better"
        vocabulary = self._read()[1]
        if others := [other.label for other in vocabulary.keywords if other.label != keyword.label]:
            try:
                pipeline = Pipeline(self._model.listening_for(vocabulary.choose(others)), modality=Modality.AUDIO)
            except AvkwsError as error:
                yield f"the rest of the vocabulary cannot be used yet: {error}"
                return
            sound = np.concatenate([np.pad(take.samples, SAMPLE_RATE_HZ // 2) for take in takes])
            heard = [d.keyword for d in pipeline.run([AudioChunk(0, SAMPLE_RATE_HZ, 0, sound)]) if d.accepted]
            for other in sorted({label for label in heard if 3 * heard.count(label) > len(takes)}):
                yield f"{keyword.label!r} sounds like {other!r}, so each may be missed or taken for the other"

    def _read(self) -> tuple[bytes, Vocabulary]:
        content = content_of(self._path) if self._path.exists() else b""
        return content, vocabulary_in(content, self._path)

    def _keyword_in(self, vocabulary: Vocabulary) -> Keyword | None:
        return next((k for k in vocabulary.keywords if label_key(k.label) == label_key(self._label)), None)
