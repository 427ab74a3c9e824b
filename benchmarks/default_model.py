"""The default model with its whole vocabulary: requests, false alarms and calibration. Needs Piper and Flite."""

import sys
from collections import Counter, defaultdict
from itertools import product

import numpy as np

from avkws.events import Rejection
from avkws.fusion.distinct import distinct
from avkws.model_store import load_model
from avkws.sources.media import MediaFile
from avkws.units import SAMPLE_RATE_HZ
from benchmarks.sounds import COMMANDS, PHRASES, in_noise, levelled, talk_without, trimmed
from support.data import rows_of
from support.speech import decisions, heard, said

VOICES = ("piper:en_GB-cori-high", "flite:awb")  # neither is trained on
REQUESTS = {
    "left": ["Please turn left.", "Can you go left?", "Robot, turn left now.", "Move to the left.", "Left, please."],
    "right": ["Please turn right.", "Could you turn right?", "Turn right, please.", "Okay, move right a little."],
    "stop": ["Please stop.", "Stop moving!", "Robot, stop now.", "Would you stop, please?", "I want you to stop."],
    "go": ["Please go.", "Okay, go.", "Go now.", "You can go."],
    "yes": ["Yes, please.", "Okay, yes."],
    "no": ["No, thanks.", "Please, no."],
    "forward": ["Go forward.", "Please move forward slowly.", "Drive forward a bit.", "Can you come forward?"],
    "backward": ["Move backward, please.", "Now go backwards."],
    "turn around": ["Please turn around.", "Turn around now."],
    "slow": ["Go slow, please.", "Slow down."],
    "fast": ["Please go fast."],
    "start": ["Please start.", "Okay, start now."],
    "continue": ["Please continue.", "You may continue."],
    "help": ["Help me.", "I need help.", "Can you help me, please?"],
    "photo": ["Take a photo.", "Please take a photo of me."],
    "smile": ["Give me a smile."],
    "hands up": ["Put your hands up."],
    "play": ["Please play."],
    "record": ["Please record this."],
}


def requests() -> None:
    model = load_model()
    alone = [(word, f"{word}.") for word in model.words]
    asked = [(word, text) for word, texts in REQUESTS.items() for text in texts]
    for (title, texts), surroundings in product([("alone", alone), ("in requests", asked)], ["clean", "babble 10"]):
        takes = [(word, text, voice) for word, text in texts for voice in VOICES]
        found = [heard(model, in_noise([said(text, voice)], surroundings)[0]) for _, text, voice in takes]
        missed = Counter(text for (word, text, _), words in zip(takes, found, strict=True) if word not in words)
        wrong = sum(len(words) - (word in words) for (word, _, _), words in zip(takes, found, strict=True))
        print(
            f"synthetic voices, {title}, {surroundings}: {len(takes) - missed.total()} of {len(takes)}, {wrong} wrong"
        )
        if surroundings == "clean":
            print("  missed:", dict(missed))


def joined_requests() -> None:
    """Each speaker's own "go", run into their "left", "right", "up" or "down"."""
    model, takes = load_model(keywords=COMMANDS), defaultdict(dict)
    for row in rows_of("commands"):
        takes[row["speaker"]][row["text"]] = row["media"]
    results = [
        (word, heard(model, in_noise([np.concatenate([trimmed(own["go"]), trimmed(own[word])])], "clean")[0]))
        for own, word in product(takes.values(), ["left", "right", "up", "down"])
        if {"go", word} <= set(own)
    ]
    wrong = sum(len(words) - (word in words) for word, words in results)
    print(f"real voices, joined: {sum(word in words for word, words in results)} of {len(results)}, {wrong} wrong")


def after_talk() -> None:
    """A command is doubted soon after other speech."""
    model, rows = load_model(keywords=COMMANDS), [row for row in rows_of("commands") if row["text"] in COMMANDS][::7]
    for pause_s in (0.5, 3):
        hits = 0
        for row, sentence in zip(rows, rows_of("librispeech"), strict=False):
            talk = np.pad(trimmed(sentence["media"])[-3 * SAMPLE_RATE_HZ :], (0, int(pause_s * SAMPLE_RATE_HZ)))
            hits += row["text"] in heard(model, in_noise([np.concatenate([talk, trimmed(row["media"])])], "clean")[0])
        print(f"{pause_s} s after talk: {hits} of {len(rows)}")


def clipped() -> None:
    model, rows = load_model(keywords=COMMANDS), [row for row in rows_of("commands") if row["text"] in COMMANDS][::7]
    takes = [(row["text"], samples / np.abs(samples).max()) for row in rows for samples in [levelled(row["media"])]]
    for over_db in (0, 6, 12, 20):
        hits = sum(heard(model, np.clip(samples * 10 ** (over_db / 20), -1, 1)) == [word] for word, samples in takes)
        print(f"peaks {over_db} dB past full scale: {hits} of {len(takes)}")


def false_alarms() -> None:
    model = load_model()
    sounds = {
        "speech without its words": talk_without([text for word in model.words for text in model.audio.texts_of(word)]),
        "ambience and sound events": np.concatenate(
            [MediaFile(row["media"]).wave().samples for row in rows_of("noise")]
        ),
        "silence": np.zeros(60 * SAMPLE_RATE_HZ, np.float32),
    }
    for title, samples in sounds.items():
        print(f"{title}: {heard(model, samples)} in {len(samples) / SAMPLE_RATE_HZ / 60:.0f} minutes")


def calibration() -> None:
    """Single words, of which those that are no keyword can only be mistaken."""
    model, marked = load_model(keywords=[*COMMANDS, *PHRASES]), []
    for number, row in enumerate(rows_of("commands") + rows_of("phrases")):
        samples, _ = in_noise(
            [levelled(row["media"])], ["clean", "ambience 10", "babble 10", "babble 5"][number % 4], number
        )
        found = [d for d in distinct(decisions(model, samples)) if d.rejection is not Rejection.DUPLICATE]
        marked += [(d.confidence, d.keyword == row["text"]) for d in found]
    confidences, hits = np.array(marked).T
    for low, high in ((0.02, 0.2), (0.2, 0.5), (0.5, 0.8), (0.8, 0.95), (0.95, 1)):
        inside = (confidences > low) & (confidences <= high)
        print(
            f"confidence {low} to {high}: {inside.sum()} candidates, mean {confidences[inside].mean():.2f}, "
            f"right {hits[inside].mean():.2f}"
        )


PARTS = {part.__name__: part for part in (requests, joined_requests, after_talk, clipped, false_alarms, calibration)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
