"""Which keywords to listen for: a vocabulary, the user's choice from it, and any phrases that they type."""

import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from avkws.errors import AvkwsError
from avkws.events import Kind
from avkws.manifest import words_in
from avkws.words.kinds import usual_kind
from avkws.words.phones import Phones

MAX_PHRASES, MAX_TAKES = 1000, 100
USUAL_SENSITIVITY = 0.5


def plain_words(phrase: str) -> tuple[str, ...]:
    """In lower case, without accents or punctuation."""
    bare = "".join(sign for sign in unicodedata.normalize("NFKD", phrase) if not unicodedata.combining(sign))
    return words_in(bare.replace("_", " "))


def label_key(label: str) -> str:
    """The same for labels that differ only in case or punctuation. Accents can tell two words apart."""
    signs = unicodedata.normalize("NFKC", label).casefold()
    return " ".join("".join(s if unicodedata.category(s)[0] in "LMN" else " " for s in signs).split())


def split_keywords(text: str) -> list[str]:
    return [keyword for entry in text.split(",") if (keyword := entry.strip())]


def sensitivity_from(text: Any, label: str) -> float:
    with suppress(TypeError, ValueError):
        if 0 <= (sensitivity := float(text)) <= 1:
            return sensitivity
    raise ValueError(f"the sensitivity of {label!r} must be a number from 0 to 1")


def sensitivities_in(text: str) -> dict[str, float]:
    """From the form "stop=0.8,left=0.4"."""
    entries = [entry.partition("=") for entry in text.split(",") if entry.strip()]
    try:
        return {label.strip(): sensitivity_from(value, label.strip()) for label, _, value in entries}
    except ValueError as error:
        raise AvkwsError(f"{error}, as in 'stop=0.8,left=0.4'") from error


@dataclass(frozen=True)
class Keyword:
    label: str
    phrases: tuple[str, ...]
    kind: Kind = Kind.OTHER
    anywhere: bool = False  # it counts in the middle of a conversation too
    sensitivity: float = USUAL_SENSITIVITY
    language: str = "en"  # of its phrases
    takes: tuple[Path, ...] = ()

    @property
    def stops(self) -> bool:
        return self.kind is Kind.STOP


@dataclass(frozen=True)
class Vocabulary:
    keywords: tuple[Keyword, ...]
    pronunciations: Mapping[str, tuple[Phones, ...]] = field(default_factory=dict)
    language: str = "en"

    def __post_init__(self) -> None:
        if sum(len(keyword.phrases) + bool(keyword.takes) for keyword in self.keywords) > MAX_PHRASES:
            raise AvkwsError(f"there are more than {MAX_PHRASES} keywords and phrases")

    def choose(self, labels: Sequence[str]) -> "Vocabulary":
        """A label that is not listed is its own phrase. Choosing none chooses all."""
        listed = {label_key(keyword.label): keyword for keyword in self.keywords}

        def keyword(label: str) -> Keyword:
            typed = Keyword(label, (label,), usual_kind(label), language=self.language)
            return replace(listed.get(label_key(label), typed), label=label)

        chosen = {label.casefold(): keyword(label) for label in labels}
        return replace(self, keywords=tuple(chosen.values())) if labels else self
