"""avkws spot"""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

from avkws.cli.spotting import add_spotting_arguments, chosen_model, new_pipeline, print_decision
from avkws.display.film import filming
from avkws.display.overlay import KEPT
from avkws.display.trace import Trace
from avkws.errors import AvkwsError
from avkws.events import AudioChunk, Decision, Modality, Rejection, Sense
from avkws.files import check_writable
from avkws.fusion.distinct import distinct
from avkws.model import Model
from avkws.pipeline import Pipeline
from avkws.sources.recording import Source, captures, open_recording
from avkws.terminal import say
from avkws.units import MILLISECOND

NOTABLE_OFFSET_MS = 100
DRAWINGS = {"video": (".mp4",), "timeline": (".png", ".svg", ".pdf")}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a sound file, a video file or a rosbag2 bag")
    add_spotting_arguments(parser)
    add("--video", type=Path, metavar="OUT.mp4", help="draw faces, levels and candidates over one FILE")
    add("--timeline", type=Path, metavar="OUT.png", help="plot levels, candidates and weights for one FILE")


def run(options: argparse.Namespace) -> int:
    _check_drawings(options)
    model, status = chosen_model(options), 0
    for file in options.files:
        try:
            _spot(file, model, options)
        except (AvkwsError, PermissionError) as error:
            say(f"error: {error}")
            status = 1
    return status


def _check_drawings(options: argparse.Namespace) -> None:
    for name, endings in DRAWINGS.items():
        if (path := getattr(options, name)) is None:
            continue
        if len(options.files) > 1 or path.suffix.lower() not in endings:
            raise AvkwsError(f"--{name} takes one recording, and a name that ends in {' or '.join(endings)}")
        if path.exists():  # as when the output is named by mistake where the recording should be
            raise AvkwsError(f"{path} exists already: remove it, or give --{name} another name")
        check_writable(path.parent)


def _spot(file: str, model: Model, options: argparse.Namespace) -> None:
    source, modality = open_recording(Path(file)), Modality(options.modality)
    if not modality.senses & source.senses:
        raise AvkwsError(f"{file}: the recording has no {'sound' if modality is Modality.AUDIO else 'video'}")
    if modality is Modality.BOTH and Sense.AUDIO not in source.senses:
        say(f"{file}: the recording has no sound; '--modality visual' reads the lips alone")
        return
    pipeline = new_pipeline(model, options, modality if Sense.VISUAL in source.senses else Modality.AUDIO)
    if options.video or options.timeline:
        decisions = _run_and_draw(pipeline, source, options.video, options.timeline)
    else:
        decisions = pipeline.run(captures(source, pipeline.modality.senses))
    outcomes = set()
    for decision in distinct(decisions) if options.candidates else decisions:
        outcomes.add(decision.rejection)
        if decision.accepted or options.candidates:
            print_decision(decision, source.start_ns, options.json, file, pipeline.offset_ns)
    if Rejection.IN_TALK in outcomes and None not in outcomes and not options.candidates:
        say(f"{file}: keywords occur only in conversation, which is no command; --candidates lists them")
    if pipeline.modality is not Modality.AUDIO and not pipeline.saw_face:
        say(f"{file}: no face found{'; spotted by sound alone' if modality is Modality.BOTH else ''}")
    if abs(offset_ms := (pipeline.offset_ns or 0) // MILLISECOND) >= NOTABLE_OFFSET_MS:
        say(f"{file}: the pictures are {abs(offset_ms)} ms {'late' if offset_ms > 0 else 'early'}; allowed for that")


def _run_and_draw(pipeline: Pipeline, source: Source, video: Path | None, timeline: Path | None) -> Iterator[Decision]:
    if timeline:
        from avkws.display.timeline import write_timeline  # Matplotlib is an extra
    trace = Trace(None if timeline else KEPT)
    pipeline.watcher = trace.note
    with ExitStack() as stack:
        film = stack.enter_context(filming(video, trace, source.start_ns)) if video else None
        for capture in chain(captures(source, Modality.BOTH.senses), [None]):
            decisions = pipeline.push(capture) if capture else pipeline.flush()
            for event in filter(None, [*decisions, capture if isinstance(capture, AudioChunk) else pipeline.view]):
                trace.note(event)
            if film and capture:
                film.push(capture)
            yield from decisions
    if timeline:
        write_timeline(timeline, trace, source.start_ns)
