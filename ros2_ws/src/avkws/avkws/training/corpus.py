"""From manifests to aligned utterances, tracked faces and noisy training examples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from avkws.errors import AvkwsError
from avkws.manifest import Recording
from avkws.terminal import say
from avkws.training import lexicon
from avkws.training.alignment import Utterance, align
from avkws.training.cache import FeatureCache
from avkws.training.examples import Example
from avkws.training.jobs import in_parallel
from avkws.training.lip_views import LipView, track
from avkws.training.noise_examples import noise_examples
from avkws.training.sound_views import SoundViews, view_counts

MIN_TAKES = 3
VIEWS_PER_SPEAKER, MOST_VIEWS = 1200, 10
GENERAL_KEYWORD_VIEWS = 4  # for short general recordings that happen to hold a keyword
SHORT_FRAMES = 600


@dataclass(frozen=True)
class Corpus:
    words: tuple[str, ...]
    utterances: list[Utterance]
    sound: SoundViews
    sound_examples: list[Example]
    faces: list[LipView]  # empty for a model without lips
    most_views: int  # varied copies of one recording


def prepare(
    recordings: Sequence[Recording],
    keywords: Sequence[str],
    noise: Sequence[Path],
    cache: FeatureCache,
    most_views: int = MOST_VIEWS,
) -> Corpus:
    """With no `keywords`, every word said often enough in the main manifest is one."""
    if unknown := [word for word in keywords if not lexicon.is_known(word)]:
        raise AvkwsError(
            f"the English dictionary has no word {', '.join(map(repr, unknown))}; keywords are single words"
        )
    readable = [recording for recording in recordings if all(map(lexicon.is_known, recording.words))]
    if len(readable) < len(recordings):
        lacking = sorted({word for r in recordings for word in r.words if not lexicon.is_known(word)})[:3]
        say(
            f"leaving out {len(recordings) - len(readable)} recordings with words that the English dictionary lacks, "
            f"such as {', '.join(lacking)}"
        )
    words = tuple(keywords) or tuple(sorted(word for word, takes in _takes(readable).items() if takes >= MIN_TAKES))
    _check_takes(words, readable)

    sound = SoundViews(cache, [recording.media for recording in readable], noise)
    utterances = align(readable, in_parallel("Reading sound", sound.for_alignment, readable), lexicon.states_of)
    if len(utterances) < len(readable):
        say(f"leaving out {len(readable) - len(utterances)} recordings that are too short for their words")
        _check_takes(words, [utterance.recording for utterance in utterances])
    examples = _sound_examples(utterances, words, sound, most_views) + (noise_examples(noise) if noise else [])
    return Corpus(words, utterances, sound, examples, _faces(utterances, words, cache), most_views)


def _takes(recordings: Sequence[Recording]) -> Counter[str]:
    return Counter(word for recording in recordings if recording.on_task for word in set(recording.words))


def _too_rare(words: Sequence[str], recordings: Sequence[Recording]) -> str:
    takes = _takes(recordings)
    return ", ".join(f"{word!r} is in {takes[word]}" for word in words if takes[word] < MIN_TAKES)


def _check_takes(words: Sequence[str], recordings: Sequence[Recording]) -> None:
    if (rare := _too_rare(words, recordings)) or not words:
        raise AvkwsError(
            f"a keyword must be in {MIN_TAKES} usable recordings of the manifest, but {rare or 'no word is'}"
        )


def _sound_examples(
    utterances: Sequence[Utterance], words: Sequence[str], sound: SoundViews, most_views: int
) -> list[Example]:
    def examples_of(job: tuple[Utterance, int]) -> list[Example]:
        utterance, count = job
        if not utterance.recording.on_task:
            useful = len(utterance.stamps_ns) < SHORT_FRAMES and set(words) & set(utterance.recording.words)
            count = GENERAL_KEYWORD_VIEWS if useful else 1
        return [Example(utterance, features) for features in sound.varied(utterance.recording, count)]

    counts = view_counts([utterance.recording for utterance in utterances], VIEWS_PER_SPEAKER, most_views)
    found = in_parallel("Adding noise", examples_of, list(zip(utterances, counts, strict=True)))
    return [example for examples in found for example in examples]


def _faces(utterances: Sequence[Utterance], words: Sequence[str], cache: FeatureCache) -> list[LipView]:
    on_task = [utterance for utterance in utterances if utterance.recording.on_task]
    faces = [view for view in in_parallel("Tracking faces", lambda u: track(u, cache), on_task) if view]
    if rare := _too_rare(words, [view.utterance.recording for view in faces]):
        reason = (
            f"a keyword needs {MIN_TAKES} recordings with a face, but {rare}" if faces else "no recording shows a face"
        )
        say(f"the model will not read lips: {reason}")
        return []
    if len(faces) < len(on_task):
        say(f"{len(on_task) - len(faces)} recordings do not show a face throughout, and train only the sound")
    return faces
