"""The default model's lips: what they add in noise, to words they were and were not trained on, and in other rooms."""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from avkws.evaluation.conditions import Condition, noise_maker
from avkws.evaluation.metrics import Detection, Tally, match
from avkws.evaluation.references import Reference, Word
from avkws.evaluation.runner import Runner
from avkws.events import AudioChunk, Modality
from avkws.fusion.distinct import distinct
from avkws.model_store import load_model
from avkws.pipeline import Pipeline
from avkws.sources.media import MediaFile
from avkws.sources.recording import captures
from avkws.units import MILLISECOND
from avkws.vision.mouth import CROP_WIDTH
from benchmarks.sounds import GAP, in_noise
from support.data import TEST_WORDS, grid_rows, rows_of
from support.streams import accepted, blocks, merged, monologue, shifted

DIGITS = TEST_WORDS[:10]
ANYWHERE = {"anywhere": True}
SNRS_DB = (0, 3, 6, 10)
FALSE_PER_KEYWORD_HOUR = 25  # so few clips cannot resolve a lower rate
OFFSET_FALSE_ALARMS = 15  # about that rate


def gain(work: Path) -> None:
    """Each fold's lips were trained without half of the words."""
    rows = [row for row in grid_rows("dev") if row["speaker"] != "s1"]
    references = [Reference(row["media"], tuple(Word(*word) for word in row["words"])) for row in rows]
    noises = {"babble": noise_maker("babble", [row["media"] for row in rows_of("librispeech")[::12]])}
    folds = sorted(path.parent for path in work.glob("fold-*/new-words.txt"))
    heard = [Condition(Modality.AUDIO, "babble", snr_db, None) for snr_db in SNRS_DB]
    fused = [Condition(Modality.BOTH, "babble", 0, CROP_WIDTH)]

    def outcomes(folder: Path, conditions: list[Condition]) -> list[tuple]:
        runner = Runner(load_model(str(folder), TEST_WORDS), TEST_WORDS, conditions, noises)
        return list(zip(*map(runner.outcomes, references), strict=True))

    by_ear, with_lips = outcomes(folds[0], heard), [outcomes(fold, fused)[0] for fold in folds]
    for title, is_new in (("trained on", False), ("left out", True)):
        lists = [(fold / "new-words.txt").read_text().split() for fold in folds]
        chosen = [[word for word in TEST_WORDS if (word in new) == is_new] for new in lists]
        curve = [np.mean([_recall(found, words) for words in chosen]) for found in by_ear]
        helped = np.mean([_recall(found, words) for found, words in zip(with_lips, chosen, strict=True)])
        print(
            f"words {title}: by ear {np.round(curve).tolist()} at {SNRS_DB} dB; with lips {helped:.0f} at 0 dB, "
            f"a gain of {np.interp(helped, curve, SNRS_DB):.1f} dB"
        )


def _recall(outcomes, words) -> float:
    curve = Tally(outcomes, words).miss_curve()
    return 100 - min((missed for rate, missed in curve if rate <= FALSE_PER_KEYWORD_HOUR * len(words)), default=100)


def room() -> None:
    model, right, said = load_model(keywords=DIGITS), Counter(), Counter()
    for row in rows_of("room_digits"):
        found = Pipeline(model, modality=Modality.VISUAL).run(MediaFile(row["media"]).pictures())
        best = max(found, key=lambda decision: decision.score, default=None)
        right[row["mode"]] += best is not None and best.keyword == row["text"]
        said[row["mode"]] += 1
    print("room digits, lips alone:", {mode: f"{right[mode]} of {said[mode]}" for mode in said})


def talking() -> None:
    model, rng = load_model(), np.random.default_rng(0)
    clips = [list(captures(MediaFile(row["media"]), Modality.BOTH.senses)) for row in rows_of("talking")]

    def hissing(level, capture):
        if not isinstance(capture, AudioChunk):
            return capture
        return replace(capture, samples=rng.normal(0, level, len(capture.samples)).astype(np.float32))

    cases = {
        "with their sound": (Modality.BOTH, lambda capture: capture),
        "in silence": (Modality.BOTH, partial(hissing, 0)),
        "in loud noise, unheard": (Modality.BOTH, partial(hissing, 0.05)),
        "lips alone": (Modality.VISUAL, lambda capture: capture),
    }
    for title, (modality, change) in cases.items():
        found = [
            d.keyword for clip in clips for d in Pipeline(model, (), modality).run(map(change, clip)) if d.accepted
        ]
        print(f"talking faces, {title}: {found} in {sum(clip[-1].end_ns for clip in clips) / 1e9:.0f} s")


def offset() -> None:
    """Up to a minute of each speaker in babble at 0 dB, with a camera that is late."""
    model, talks = load_model(keywords=TEST_WORDS), _talks(20)
    for late_ms in (None, 0, 400, 900):
        marked, count = [], 0
        for samples, pictures, truth in talks:
            sound = blocks(in_noise([samples], "babble 0")[0][GAP:-GAP])
            stream = merged(sound, [] if late_ms is None else shifted(pictures, late_ms * MILLISECOND))
            said = [Word(*word) for word in truth if word[0] in TEST_WORDS]
            marked += match(map(Detection.of, distinct(Pipeline(model).run(stream))), said)
            count += len(said)
        bar = sorted((found.score for found, hit in marked if not hit), reverse=True)[OFFSET_FALSE_ALARMS]
        hits = sum(hit and found.score > bar for found, hit in marked)
        print(f"{'no camera' if late_ms is None else f'pictures {late_ms} ms late'}: {hits} of {count}")


def who_spoke() -> None:
    """Each speaker's heard words, beside their own face, someone else's talking one, and a still one."""
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "words.yaml")).write_text(json.dumps({"keywords": dict.fromkeys(TEST_WORDS, ANYWHERE)}))
        model = load_model(vocabulary=str(file))
    talks, named = _talks(8), defaultdict(list)
    for (samples, pictures, _), (_, others, _) in zip(talks, talks[1:] + talks[:1], strict=True):
        views = {
            "own": pictures,
            "another": [replace(p, pixels=others[(n + 35) % len(others)].pixels) for n, p in enumerate(pictures)],
            "still": [replace(p, pixels=pictures[0].pixels) for p in pictures],
        }
        for title, view in views.items():
            named[title] += [d.speaker is not None for d in accepted(model, merged(blocks(samples), view))]
    print("named as the speaker:", {title: f"{sum(marks)} of {len(marks)}" for title, marks in named.items()})


def _talks(sentences: int) -> list[tuple]:
    rows = grid_rows("dev")
    names = sorted({row["speaker"] for row in rows} - {"s1"})
    return [monologue([row for row in rows if row["speaker"] == name][:sentences]) for name in names]


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.lips", description=__doc__)
    parser.add_argument("--work", type=Path, help="the work folder of the lips' training, to measure their gain too")
    options = parser.parse_args()
    for part in (room, talking, offset, who_spoke):
        part()
    if options.work:
        gain(options.work)
