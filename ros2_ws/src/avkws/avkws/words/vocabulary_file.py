"""Reads a vocabulary from YAML."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from avkws.errors import AvkwsError
from avkws.events import Kind
from avkws.words.kinds import usual_kind
from avkws.words.phones import PHONES, Phones, without_stress
from avkws.words.vocabulary import (
    MAX_TAKES,
    USUAL_SENSITIVITY,
    Keyword,
    Vocabulary,
    label_key,
    plain_words,
    sensitivity_from,
)

FORMAT = 1
BUNDLED = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}
DEFAULT_VOCABULARY = BUNDLED["default"]
MAX_FILE_BYTES = 1_000_000
LANGUAGES = ("en", "zh", "es")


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
