"""Changes a vocabulary file, and keeps the rest of it as its owner wrote it, comments included."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.comments import CommentedMap

from avkws.errors import AvkwsError
from avkws.events import Kind
from avkws.words.vocabulary import label_key
from avkws.words.vocabulary_file import FORMAT, vocabulary_in


def with_takes(content: bytes, path: Path, label: str, takes: Sequence[Path], kind: Kind | None) -> bytes:
    """`takes` replace the keyword's own. A keyword that was typed goes on being heard that way too."""
    known, folder = vocabulary_in(content, path).keywords, path.resolve().parent
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 120
    yaml.indent(mapping=2, sequence=4, offset=2)
    try:
        document = yaml.load(content) or CommentedMap(format=FORMAT)
    except YAMLError as error:
        raise AvkwsError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(keywords := document.get(section := _as_written("keywords", document)), dict):
        keywords = document[section] = CommentedMap.fromkeys([keyword.label for keyword in known])
    # By position, since this loader reads a label such as 1 or true as something other than text.
    name, earlier = next(
        (pair for pair in zip(keywords, known, strict=True) if label_key(pair[1].label) == label_key(label)),
        (label, None),
    )
    settings = keywords[name] = keywords.get(name) or CommentedMap()
    settings.fa.set_block_style()
    if earlier and earlier.phrases:
        settings.setdefault(_as_written("phrases", settings), list(earlier.phrases))
    if kind:
        settings[_as_written("kind", settings)] = kind.value
    names = [str(take.relative_to(folder) if take.is_relative_to(folder) else take) for take in takes]
    settings[_as_written("takes", settings)] = names
    yaml.dump(document, changed := io.BytesIO())
    return changed.getvalue()


def _as_written(name: str, mapping: Any) -> str:
    return next((key for key in mapping if str(key).casefold() == name), name)
