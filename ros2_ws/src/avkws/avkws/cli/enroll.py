"""avkws enroll"""

import argparse
import time
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from avkws.audio.encoder import EncoderStream, silence_in
from avkws.cli.spotting import add_device_arguments
from avkws.enrolled.enrolment import ADVISED_TAKES, Enrolment
from avkws.enrolled.takes import BadTakeError, Take
from avkws.errors import AvkwsError
from avkws.events import AudioChunk, Capture, Kind
from avkws.model_store import DEFAULT_MODEL, read_phone_model
from avkws.sources.live import live_captures
from avkws.terminal import say
from avkws.typed.model import PhoneModel
from avkws.units import MILLISECOND, SECOND
from avkws.words.vocabulary import MAX_TAKES

ATTEMPTS_PER_TAKE = 3
WAIT_NS, PAUSE_NS = 8 * SECOND, 700 * MILLISECOND
MIN_SPEECH_FRAMES = 8
KEPT_CAPTURES = 400  # about the last six seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("keyword", help="the label to publish; the word that is said may be in any language")
    add("files", nargs="*", type=Path, metavar="FILE", help="sound or video, each with the word once (default: record)")
    add("--vocabulary", type=Path, required=True, metavar="PATH", help="the YAML file to create or extend")
    add("--kind", type=Kind, choices=list(Kind), help="(default: as it is, or as its label suggests)")
    add("--replace", action="store_true", help="use these takes in place of the keyword's earlier ones")
    add("--takes", type=int, default=ADVISED_TAKES, metavar="N", help="how many to record (default: %(default)s)")
    add("--model", default=DEFAULT_MODEL, help="a model for typed words (default: %(default)s)")
    add_device_arguments(parser)


def run(options: argparse.Namespace) -> int:
    if not 1 <= options.takes <= MAX_TAKES:
        raise AvkwsError(f"--takes must be from 1 to {MAX_TAKES}")
    model = read_phone_model(options.model)
    enrolment = Enrolment(model, options.keyword, options.vocabulary, say)
    takes = enrolment.takes_in(options.files) if options.files else _recorded(enrolment, model, options)
    keyword = enrolment.save(takes, options.kind, options.replace)
    filmed = sum(len(take.mouths) > 0 for take in takes.values())
    lips = f"; {filmed} of the new ones show the lips" if filmed else ""
    print(f"{keyword.label} ({keyword.kind}) has {len(keyword.takes)} takes in {options.vocabulary}{lips}")
    return 0


def _recorded(enrolment: Enrolment, model: PhoneModel, options: argparse.Namespace) -> dict[str, Take]:
    takes: dict[str, Take] = {}
    with closing(live_captures(options.microphone, options.camera, say)) as captures:
        next(capture for capture in captures if isinstance(capture, AudioChunk))
        for _ in range(ATTEMPTS_PER_TAKE * options.takes):
            name = f"take {len(takes) + 1}"
            say(f"{name} of {options.takes}: say the word for {options.keyword!r} now")
            try:
                takes[name] = enrolment.take_from(_next_utterance(captures, model))
            except BadTakeError as error:
                say(f"refused: {error}")
            if len(takes) == options.takes:
                break
    return takes


def _next_utterance(captures: Iterator[Capture], model: PhoneModel) -> deque[Capture]:
    asked_ns, stream = time.monotonic_ns(), EncoderStream(model.encoder)
    kept: deque[Capture] = deque(maxlen=KEPT_CAPTURES)
    speech_frames, over_ns = 0, asked_ns + WAIT_NS
    for capture in (capture for capture in captures if capture.stamp_ns >= asked_ns):
        kept.append(capture)
        frames = stream.push(capture) if isinstance(capture, AudioChunk) else None
        if frames and (count := int((silence_in(frames.values) < 0.5).sum())):
            speech_frames += count
            over_ns = frames.end_ns + PAUSE_NS if speech_frames >= MIN_SPEECH_FRAMES else over_ns
        if capture.end_ns > min(over_ns, asked_ns + 2 * WAIT_NS):
            break
    return kept
