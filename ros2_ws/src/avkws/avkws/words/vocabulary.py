"""Which keywords to listen for: a YAML file, the user's choice from it, and any phrases that they type."""

import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from avkws.errors import AvkwsError
from avkws.events import Kind
from avkws.manifest import words_in
from avkws.words.kinds import usual_kind
from avkws.words.phones import PHONES, Phones, without_stress

FORMAT = 1
BUNDLED = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}
DEFAULT_VOCABULARY = BUNDLED["default"]
MAX_FILE_BYTES = 1_000_000
MAX_PHRASES, MAX_TAKES = 1000, 100
USUAL_SENSITIVITY = 0.5
LANGUAGES = ("en", "zh", "es")


def plain_words(phrase: str) -> tuple[str, ...]:
    """In lower case, without accents or punctuation."""
    bare = "".join(sign for sign in unicodedata.normalize("NFKD", phrase) if not unicodedata.combining(sign))
    return words_in(bare.replace("_", " "))


def label_key(label: str) -> str:
    """The same for labels that differ only in case or punctuation. Accents can tell two words apart."""
    signs = unicodedata.normalize("NFKC", label).casefold()
    return " ".join("".join(s if unicodedata.category(s)[0] in "LMN" else " " for s in signs).split())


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


class _Loader(yaml.BaseLoader):
    """Every value stays text, so that "no" and "on" are words. A repeated key would silently replace the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            keys = [key.value for key, _ in node.value]
            raise ValueError(f"{next(key for key in keys if keys.count(key) > 1)!r} is listed twice")
        return mapping


def chosen_vocabulary(keywords: Sequence[str], name_or_file: str) -> Vocabulary:
    """With neither, the default vocabulary."""
    return read_vocabulary(BUNDLED.get(name_or_file or "default", Path(name_or_file))).choose(keywords)


def read_vocabulary(path: Path = DEFAULT_VOCABULARY) -> Vocabulary:
    if not (vocabulary := vocabulary_in(content_of(path), path)).keywords:
        raise AvkwsError(f"{path}: it lists no keywords")
    return vocabulary


def content_of(path: Path) -> bytes:
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise AvkwsError(f"{path}: {error.strerror}; the bundled vocabularies are {', '.join(BUNDLED)}") from error
    if len(content) > MAX_FILE_BYTES:
        raise AvkwsError(f"{path}: a vocabulary may have {MAX_FILE_BYTES} bytes at most")
    return content


def vocabulary_in(content: bytes, path: Path) -> Vocabulary:
    try:
        return _vocabulary_from(yaml.load(content, _Loader), path.expanduser().resolve().parent)
    except (yaml.YAMLError, RecursionError) as error:
        raise AvkwsError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    except ValueError as error:
        raise AvkwsError(f"{path}: {error}") from error


def _vocabulary_from(stored: Any, folder: Path) -> Vocabulary:
    fields = _settings(stored, "the file", ("format", "language", "keywords", "pronunciations"))
    if fields.get("format", str(FORMAT)) != str(FORMAT):
        raise ValueError(f"this version reads vocabularies of format {FORMAT} only")
    language = _one_of(fields.get("language", "en"), LANGUAGES, "the language")
    listed = fields.get("keywords")
    if isinstance(listed, list) and listed:
        listed = dict.fromkeys(_texts(listed, "keywords"))
    keywords = tuple(_keyword_from(*entry, language, folder) for entry in _mapping(listed, "keywords").items())
    if len({label_key(keyword.label) for keyword in keywords}) < len(keywords):
        raise ValueError("two of its keywords differ only in case or punctuation")
    spoken = _mapping(fields.get("pronunciations"), "pronunciations")
    return Vocabulary(keywords, dict(_pronunciation_from(word, value) for word, value in spoken.items()), language)


def _keyword_from(label: str, stored: Any, language: str, folder: Path) -> Keyword:
    if stored and not isinstance(stored, dict):
        raise ValueError(f"{label!r} must be followed by settings, as in: {label}: {{phrases: [one, another]}}")
    fields = _settings(stored, repr(label), ("phrases", "kind", "anywhere", "sensitivity", "language", "takes"))
    if isinstance(phrases := fields.get("phrases"), str) and "," in phrases:
        raise ValueError(f"the phrases of {label!r} hold a comma: list several as [one, another]")
    takes = _texts(fields["takes"], f"the takes of {label!r}") if "takes" in fields else ()
    if len(takes) > MAX_TAKES:
        raise ValueError(f"{label!r} has more than {MAX_TAKES} takes")
    return Keyword(
        label,
        _texts(fields.get("phrases", label), f"the phrases of {label!r}") if phrases or not takes else (),
        Kind(_one_of(fields.get("kind", usual_kind(label)), tuple(Kind), f"the kind of {label!r}")),
        _one_of(fields.get("anywhere", "false"), ("true", "false"), f"'anywhere' for {label!r}") == "true",
        sensitivity_from(fields.get("sensitivity", USUAL_SENSITIVITY), label),
        _one_of(fields.get("language", language), LANGUAGES, f"the language of {label!r}"),
        tuple(folder / take for take in takes),
    )


def _pronunciation_from(word: str, stored: Any) -> tuple[str, tuple[Phones, ...]]:
    if len(words := plain_words(word)) != 1:
        raise ValueError(f"pronunciations are for single words, and {word!r} is not one")
    variants = tuple(map(without_stress, _texts(stored, f"the pronunciation of {word!r}")))
    if unknown := [phone for phones in variants for phone in phones if phone not in PHONES]:
        raise ValueError(f"{unknown[0]!r} in the pronunciation of {word!r} is not one of {' '.join(PHONES)}")
    if len(variants) > 2 and all(len(phones) == 1 for phones in variants):
        raise ValueError(f"in the pronunciation of {word!r}, spaces go between phones, and commas between variants")
    return words[0], variants


def _mapping(stored: Any, what: str) -> dict[str, Any]:
    if stored and not isinstance(stored, dict):
        raise ValueError(f"{what} must hold lines of the form 'name: value'")
    return stored or {}


def _settings(stored: Any, what: str, names: Sequence[str]) -> dict[str, Any]:
    fields = {name.casefold(): value for name, value in _mapping(stored, what).items()}
    if unknown := [name for name in fields if name not in names]:
        raise ValueError(f"{what} has the unknown setting {unknown[0]!r}; the settings are {', '.join(names)}")
    return fields


def _texts(stored: Any, what: str) -> tuple[str, ...]:
    texts = stored if isinstance(stored, list) else [stored]
    if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
        raise ValueError(f"{what} must be text, or a list of texts")
    return tuple(texts)


def _one_of(stored: Any, choices: Sequence[str], what: str) -> str:
    if not isinstance(stored, str) or stored.casefold() not in choices:
        raise ValueError(f"{what} must be {', '.join(choices[:-1])} or {choices[-1]}")
    return stored.casefold()
