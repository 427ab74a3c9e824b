"""Taught words: five takes by several people, then other speakers at the default threshold."""

import argparse
import tempfile
import time
import warnings
from collections import defaultdict
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from avkws import api
from avkws.events import Modality
from avkws.model_store import load_model
from avkws.pipeline import Pipeline
from benchmarks.sounds import in_noise, levelled, talk_without
from support.data import TEST_WORDS, grid_rows, rows_of
from support.files import write_media
from support.streams import word_on_film

TAKES, TESTS = 5, 20
SURROUNDINGS = ("clean", "ambience 10", "babble 10")


def word_sets() -> dict[str, dict[str, tuple[list, list]]]:
    """For each word, the sound of its takes and of its tests. Played backwards, a word is in no language."""

    def grouped(rows, read=levelled):
        groups = defaultdict(list)
        for number in np.random.default_rng(0).permutation(len(rows)):
            if len(groups[rows[number]["text"]]) < TAKES + TESTS:
                groups[rows[number]["text"]].append(read(rows[number]["media"]))
        return dict(sorted(groups.items()))

    def paired(taught, tested):
        return {word: (taught[word][:TAKES], sounds[-TESTS:]) for word, sounds in tested.items()}

    def backwards(media):
        return levelled(media)[::-1].copy()

    common = ("left", "right", "stop", "go", "yes", "no", "up", "down", "on", "off")
    commands = ([row for row in rows_of("commands", split) if row["text"] in common] for split in ("train", "dev"))
    digits = [rows_of("digits", split) for split in ("train", "dev")]
    return {
        "phrases": paired(phrases := grouped(rows_of("phrases")), phrases),
        "digits": paired(*map(grouped, digits)),
        "digits backwards": paired(*map(partial(grouped, read=backwards), digits)),
        "commands backwards": paired(*map(partial(grouped, read=backwards), commands)),
    }


def teach(words: dict, folder: Path) -> Path:
    for word, (takes, _) in words.items():
        files = [write_media(folder / f"{word}{number}.wav", take) for number, take in enumerate(takes)]
        api.enroll(f"my {word}", files, folder / "words.yaml", api.Kind.OTHER)
    return folder / "words.yaml"


def heard(spotter: api.Spotter, samples: np.ndarray) -> list[api.Keyword]:
    stream = spotter.stream(16000)
    return stream.hear(samples) + stream.finish()


def recall(spotter: api.Spotter, labels: list[str], takes: list[np.ndarray], surroundings: str) -> str:
    sound, spans = in_noise(takes, surroundings)
    found = [(int(np.searchsorted(spans[:, 0] - 0.5, k.start)) - 1, k.keyword) for k in heard(spotter, sound)]
    hits = len({(number, label) for number, label in found if labels[number] == label})
    return f"{100 * hits / len(takes):.0f}% ({100 * (len(found) - hits) / len(takes):.0f}% wrong)"


def taught_words(minutes: float) -> None:
    others = [levelled(row["media"]) for row in rows_of("commands") if row["text"] not in TEST_WORDS][::5]
    for title, words in word_sets().items():
        with tempfile.TemporaryDirectory() as folder:
            started_s = time.process_time()
            spotter = api.Spotter(vocabulary=teach(words, Path(folder)))
            seconds = (time.process_time() - started_s) / len(words)
        labels = [f"my {word}" for word, (_, tests) in words.items() for _ in tests]
        tests = [test for _, tests in words.values() for test in tests]
        talk = talk_without([] if "backwards" in title else list(words), minutes)
        print(
            f"{title}, {len(words)} words, {seconds:.1f} s to teach each:",
            *(f"{noise} {recall(spotter, labels, tests, noise)};" for noise in SURROUNDINGS),
            f"{len(heard(spotter, talk))} false alarms in {len(talk) / 16000 / 3600:.1f} h;",
            f"{len(heard(spotter, in_noise(others, 'clean')[0]))} from {len(others)} other words",
            flush=True,
        )


def mandarin() -> None:
    rows, spotter = rows_of("mandarin"), api.Spotter([row["text"] for row in rows_of("mandarin")])
    words, takes = [row["text"] for row in rows], [levelled(row["media"]) for row in rows]
    print(f"{len(rows)} Mandarin words:", *(f"{n} {recall(spotter, words, takes, n)};" for n in SURROUNDINGS))
    others = [levelled(row["media"]) for row in rows_of("mandarin", "train")[::4]]
    print(f"{len(heard(spotter, in_noise(others, 'clean')[0]))} keywords from {len(others)} other words")


def lips() -> None:
    """Three takes of a new face teach each of four words, cut out of sentences, and its other takes test."""
    rows, right = [row for row in grid_rows("dev") if row["speaker"] == "s2"], defaultdict(list)
    films = {word: [word_on_film(row, word) for row in rows if word in row["text"].split()] for word in TEST_WORDS[10:]}
    with tempfile.TemporaryDirectory() as name:
        for (word, takes), kind in product(films.items(), ("wav", "mkv")):
            clips = [(sound, [p.pixels for p in pictures] * (kind == "mkv")) for sound, pictures in takes[:3]]
            files = [write_media(Path(name, f"{number}.{kind}"), *clip) for number, clip in enumerate(clips)]
            api.enroll(word, files, Path(name, f"{kind}.yaml"))
        models = {
            "typed": load_model(keywords=list(films)),
            "taught by sound": load_model(vocabulary=f"{name}/wav.yaml"),
            "taught on film": load_model(vocabulary=f"{name}/mkv.yaml"),
        }
    for (title, model), (word, takes) in product(models.items(), films.items()):
        for _, pictures in takes[3:]:
            found = Pipeline(model, modality=Modality.VISUAL).run(pictures)
            right[title].append(max(((d.score, d.keyword) for d in found), default=(0, ""))[1] == word)
    print("by the lips alone:", {title: f"{sum(marks)} of {len(marks)}" for title, marks in right.items()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.enrolled", description=__doc__)
    parser.add_argument("--minutes", type=float, default=60, help="of talk, for false alarms (default: %(default)s)")
    warnings.simplefilter("ignore")
    taught_words(parser.parse_args().minutes)
    mandarin()
    lips()
