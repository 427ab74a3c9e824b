"""A model on disk: a folder with a versioned JSON description and the plain arrays and ONNX file that it names."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from avkws.errors import AvkwsError
from avkws.files import packed, read_limited, unpacked, write_whole
from avkws.model import Model
from avkws.stored_models import model_from, phone_model_from
from avkws.typed.model import PhoneModel
from avkws.words.vocabulary_file import chosen_vocabulary

FORMAT = 1
DESCRIPTION = "model.json"
BUNDLED = Path(__file__).parent / "models"
DEFAULT_MODEL = "default"
HALF_PRECISION_SIZE = 500_000  # larger arrays, such as the codebooks and their whitening, are stored in 16 bits
MAX_FILE_BYTES, MAX_DESCRIPTION_BYTES = 500_000_000, 10_000_000
_ARRAYS, _NETWORK = "arrays-{}.npz", "network-{}.onnx"


def load_model(name_or_folder: str = DEFAULT_MODEL, keywords: Sequence[str] = (), vocabulary: str = "") -> Model:
    """Ready to listen for `keywords`, or else for all of the vocabulary: the file named, or the model's own."""
    return listening_for(read_model(name_or_folder), keywords, vocabulary)


def listening_for(model: Model | PhoneModel, keywords: Sequence[str], vocabulary: str) -> Model:
    if isinstance(model, PhoneModel):
        return model.listening_for(chosen_vocabulary(keywords, vocabulary))
    if vocabulary:
        raise AvkwsError("this model knows only its own words, and takes no vocabulary")
    model.labels(keywords)
    return model


def read_phone_model(name_or_folder: str) -> PhoneModel:
    if not isinstance(model := read_model(name_or_folder), PhoneModel):
        raise AvkwsError(f"the model {name_or_folder!r} knows only its own words, and takes no typed or taught ones")
    return model


def read_model(name_or_folder: str) -> Model | PhoneModel:
    bundled = sorted(path.parent.name for path in BUNDLED.glob(f"*/{DESCRIPTION}"))
    folder = BUNDLED / name_or_folder if name_or_folder in bundled else Path(name_or_folder).expanduser()
    if not (folder / DESCRIPTION).is_file():
        raise AvkwsError(
            f"no model at {name_or_folder!r}: give a folder that holds {DESCRIPTION}, or one of: {', '.join(bundled)}"
        )
    try:
        stored = _read(folder)
        return phone_model_from(stored) if "encoder" in stored else model_from(stored)
    except json.JSONDecodeError as error:
        raise AvkwsError(f"the model in {folder} is damaged: {DESCRIPTION} is not JSON ({error})") from error
    except FileNotFoundError as error:
        raise AvkwsError(f"the model in {folder} is damaged: {Path(error.filename).name} is missing") from error
    except KeyError as error:
        raise AvkwsError(f"the model in {folder} is damaged: {error} is missing") from error
    except (OSError, ValueError, TypeError, AttributeError, IndexError, RecursionError) as error:
        raise AvkwsError(f"the model in {folder} is damaged: {error}") from error


def save_model(model: Model | PhoneModel, folder: Path) -> None:
    """A model already in `folder` stays whole until the new one is, because the description is replaced last."""
    arrays: dict[str, Any] = {}
    written: set[Path] = set()

    def write(kind: str, content: bytes) -> str:
        written.add(path := _file(folder, kind, digest := hashlib.sha256(content).hexdigest()))
        write_whole(path, content)
        return digest

    def set_aside(value: np.ndarray | bytes) -> dict[str, str]:
        if isinstance(value, bytes):
            return {"network_sha256": write(_NETWORK, value)}
        name = f"array_{len(arrays)}"
        arrays[name] = value.astype(np.float16) if value.size > HALF_PRECISION_SIZE else value
        return {"array": name}

    described = json.loads(json.dumps(asdict(model), default=set_aside))
    header = {"format": FORMAT, "arrays_sha256": write(_ARRAYS, packed(arrays))}
    write_whole(folder / DESCRIPTION, (json.dumps({**header, **described}, indent=1) + "\n").encode())
    for outdated in {path for kind in (_ARRAYS, _NETWORK) for path in folder.glob(kind.format("?" * 8))} - written:
        outdated.unlink()


def _file(folder: Path, kind: str, digest: str) -> Path:
    return folder / kind.format(digest[:8])


def _checked(folder: Path, kind: str, digest: str) -> bytes:
    path = _file(folder, kind, digest)
    if hashlib.sha256(content := read_limited(path, MAX_FILE_BYTES)).hexdigest() != digest:
        raise ValueError(f"{path.name} does not match its checksum")
    return content


def _read(folder: Path) -> Any:
    text = read_limited(folder / DESCRIPTION, MAX_DESCRIPTION_BYTES)
    header = json.loads(text)
    if header["format"] != FORMAT:
        raise AvkwsError(f"the model in {folder} has format {header['format']}, and this version reads {FORMAT}")
    arrays = unpacked(_checked(folder, _ARRAYS, header["arrays_sha256"]), MAX_FILE_BYTES)

    def with_contents(entry: dict[str, Any]) -> Any:
        if "network_sha256" in entry:
            return _checked(folder, _NETWORK, entry["network_sha256"])
        if "array" not in entry:
            return entry
        array = arrays[entry["array"]]
        return array.astype(np.float32) if array.dtype == np.float16 else array

    return json.loads(text, object_hook=with_contents)
