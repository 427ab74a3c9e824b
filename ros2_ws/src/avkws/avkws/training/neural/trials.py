"""The verifier's examples: what the search proposes in scenes of voices that the network has not met."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch

from avkws.audio.encoder import AFTER_FRAMES, DELAY_FRAMES, LEAD_FRAMES, PAUSE_FRAMES, STEP_FRAMES, Encoder
from avkws.frames import Frames
from avkws.onnx_steps import Steps
from avkws.search.proposer import Proposer
from avkws.training.jobs import in_parallel
from avkws.training.lexicon import is_known
from avkws.training.neural.clips import Word
from avkws.training.neural.examples import Examples
from avkws.training.neural.surroundings import Surroundings
from avkws.typed.model import Phrasebook
from avkws.typed.phrase import Phrase
from avkws.typed.search import PhraseSearch
from avkws.typed.signs import SIGN_COUNT, signs_of
from avkws.typed.verifier import Pauses
from avkws.units import FRAME_NS, Floats, Integers

SCENE_FRAMES = 1200
LENGTH_SHARES = {1: 1.0, 2: 0.35, 3: 0.12, 5: 0.04}  # how often a run of so many words is tried as a keyword
IN_TALK_SHARE = 0.3  # and how much less often with no pause at either end
DISTRACTORS = 60
MAX_LETTERS = 30
END_TOLERANCE_FRAMES = 15


class Scene(NamedTuple):
    columns: Floats
    words: tuple[Word, ...]


class Trials(NamedTuple):
    signs: Floats  # (trials, SIGN_COUNT)
    pauses: Integers  # (trials,) a value of `Pauses`, or -1 where the phrase was not said


def heard_scenes(encoder: Encoder, examples: Examples, surroundings: Surroundings, count: int) -> list[Scene]:
    torch.manual_seed(0)
    scenes = examples.scenes(count, SCENE_FRAMES, seed=0)
    cues = (torch.from_numpy(scene.cues[None, : DELAY_FRAMES + SCENE_FRAMES]) for scene in scenes)
    spectra = [surroundings.hear(some.to(surroundings.device))[0].cpu().numpy() for some in cues]

    def hear(number: int) -> Scene:
        steps, firsts = Steps(encoder.session), range(0, SCENE_FRAMES, STEP_FRAMES)
        parts = (spectra[number][first:][: LEAD_FRAMES + STEP_FRAMES] for first in firsts)
        columns = [encoder.step(steps, part, with_likeness=False) for part in parts]
        return Scene(np.concatenate(columns), tuple(w for w in scenes[number].words if w.end_frame <= SCENE_FRAMES))

    return in_parallel("Hearing new voices", hear, range(count))


def trials_in(scenes: Sequence[Scene], phrasebook: Phrasebook, whole_words: Sequence[str]) -> Trials:
    """Each scene is searched for some of its own phrases and for many of the others', so no phrase is favoured."""
    rng = np.random.default_rng(0)
    chosen = [list(_runs(scene.words, whole_words, rng)) for scene in scenes]
    texts = [run.text for runs in chosen for run in runs if run.text not in whole_words]
    rows: list[Floats] = []
    for scene, runs in zip(scenes, chosen, strict=True):
        sought = {
            *whole_words,
            *(run.text for run in runs),
            *(texts[n] for n in rng.integers(len(texts), size=DISTRACTORS)),
        }
        rows += _trials(scene, runs, [way for text in sorted(sought) for way in phrasebook.ways(text)], phrasebook)
    table = np.array(rows, np.float32)
    return Trials(table[:, :SIGN_COUNT], table[:, SIGN_COUNT].astype(np.int64))


class _Run(NamedTuple):
    text: str
    first_frame: int
    end_frame: int
    pauses: Pauses


def _runs(words: Sequence[Word], whole_words: Sequence[str], rng: np.random.Generator) -> Iterator[_Run]:
    # A scene may begin or end inside a word, so nothing is known of the pauses at its ends unless they are long.
    edges = [Word("", 0, 2 * PAUSE_FRAMES), *words, Word("", SCENE_FRAMES, SCENE_FRAMES)]
    gaps = np.array([after.first_frame - before.end_frame for before, after in pairwise(edges)])
    is_pause = (gaps >= PAUSE_FRAMES).tolist()
    is_unclear = (gaps >= PAUSE_FRAMES // 2) & (gaps < PAUSE_FRAMES)
    for length, share in LENGTH_SHARES.items():
        for first in range(len(words) - length + 1):
            run = words[first : first + length]
            pauses = Pauses(is_pause[first] + 2 * is_pause[first + length])
            text = " ".join(word.text for word in run)
            is_usable = all(is_known(word.text) for word in run) and not any(is_pause[first + 1 : first + length])
            is_chosen = text in whole_words or rng.random() < share * (1 if pauses else IN_TALK_SHARE)
            if is_usable and is_chosen and len(text) < MAX_LETTERS and not is_unclear[[first, first + length]].any():
                yield _Run(text, run[0].first_frame, run[-1].end_frame, pauses)


def _trials(scene: Scene, runs: Sequence[_Run], phrases: Sequence[Phrase], phrasebook: Phrasebook) -> Iterator[Floats]:
    proposer = Proposer(PhraseSearch.of(phrases, tuple(phrase.text for phrase in phrases)))
    for proposal in proposer.push(Frames(np.arange(SCENE_FRAMES) * FRAME_NS, scene.columns)):
        phrase, first, end = phrases[proposal.word], proposal.start_ns // FRAME_NS, proposal.end_ns // FRAME_NS
        if first < 2 * PAUSE_FRAMES or end > SCENE_FRAMES - 2 * PAUSE_FRAMES - AFTER_FRAMES:
            continue
        run = next((r for r in runs if r.text == phrase.text and r.first_frame < end and first < r.end_frame), None)
        is_hit = run is not None and abs(run.end_frame - end) <= END_TOLERANCE_FRAMES
        is_example = is_hit or not (run or _is_within(phrase, scene.words, first, end, phrasebook))
        if is_example and (signs := signs_of(phrase, scene.columns, first, end)) is not None:
            yield np.append(signs, run.pauses if run else -1)


def _is_within(phrase: Phrase, words: Sequence[Word], first: int, end: int, phrasebook: Phrasebook) -> bool:
    """Whether the words there sound the same, and so are no example of a mistake."""
    there = [word.text for word in words if 2 * first <= word.first_frame + word.end_frame <= 2 * end]
    if not there or not all(map(is_known, there)):
        return bool(there)
    text, sound = " ".join(there), sum(phrase.spoken, ())
    return len(text) < MAX_LETTERS and any(sum(way.spoken, ()) == sound for way in phrasebook.ways(text))
