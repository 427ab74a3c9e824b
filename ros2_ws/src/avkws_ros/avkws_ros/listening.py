"""The model with its words, which the nodes of one process share."""

from functools import cache, lru_cache
from pathlib import Path

from avkws.model import Model
from avkws.model_store import listening_for, read_model
from avkws.words.vocabulary_file import BUNDLED, content_of

MODEL_PARAMETERS = {
    "model": "A bundled model's name, or a model folder.",
    "keywords": "Words of the vocabulary or typed phrases, separated by commas. Empty for the whole vocabulary.",
    "vocabulary": "A YAML file of keywords or a bundled one's name, in place of the default words.",
}
MAX_WAIT_PARAMETER = {"max_wait_s": "A sense that lags by more than this is not waited for."}

_read_model = cache(read_model)


def located(vocabulary: str) -> str:
    """The same wherever a node was started."""
    return vocabulary if not vocabulary or vocabulary in BUNDLED else str(Path(vocabulary).expanduser().absolute())


def model_for(name: str, keywords: list[str], vocabulary: str) -> Model:
    """The same object until something changes, the vocabulary's content included."""
    content = content_of(Path(vocabulary)) if vocabulary and vocabulary not in BUNDLED else b""
    return _model_for(name, tuple(keywords), located(vocabulary), content)


@lru_cache(2)
def _model_for(name: str, keywords: tuple[str, ...], vocabulary: str, content: bytes) -> Model:
    return listening_for(_read_model(name), keywords, vocabulary)
