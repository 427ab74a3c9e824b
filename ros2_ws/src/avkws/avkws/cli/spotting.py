"""What the commands that spot keywords share: their options, and how they print a decision."""

import argparse
import json
from dataclasses import asdict

from avkws.audio.detectors import DETECTORS
from avkws.audio.endpoint import DEFAULT_METHOD
from avkws.events import Decision, Modality
from avkws.fusion.strictness import Strictness
from avkws.model import Model
from avkws.model_store import DEFAULT_MODEL, load_model
from avkws.pipeline import Pipeline
from avkws.terminal import describe, say
from avkws.units import SECOND
from avkws.words.vocabulary import split_keywords


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", default=DEFAULT_MODEL, help="a bundled model's name, or a model folder (default: %(default)s)")
    add(
        "--keywords",
        type=split_keywords,
        default=[],
        metavar='"a,b"',
        help="words of the vocabulary, or any typed phrases (default: all)",
    )
    add("--vocabulary", default="", metavar="PATH", help="a YAML file of keywords, or a bundled one's name")


def add_spotting_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add = parser.add_argument
    add("--modality", choices=[m.value for m in Modality], default="both", help="the senses to use (default: both)")
    add("--endpoint", choices=list(DETECTORS), default=DEFAULT_METHOD, help="for GMM models (default: %(default)s)")
    add("--threshold-offset", type=float, default=0.0, metavar="X", help="above 0 accepts less, below 0 more")
    add("--json", action="store_true", help="print one JSON object for each result")
    add("--candidates", action="store_true", help="also print rejected candidates")


def chosen_model(options: argparse.Namespace) -> Model:
    """Also checks the keywords, so that a mistake is reported once and before any work."""
    model = load_model(options.model, options.keywords, options.vocabulary)
    for notice in model.audio.notices():
        say(f"warning: {notice}")
    return model


def new_pipeline(model: Model, options: argparse.Namespace, modality: Modality) -> Pipeline:
    pipeline = Pipeline(model, options.keywords, modality, options.endpoint, Strictness(options.threshold_offset))
    if pipeline.notice:
        say(pipeline.notice)
    return pipeline


def add_device_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--microphone", default="", help="its number or part of its name (default: the system's)")
    add("--camera", default="0", help="its number, path or part of its name, or 'none' (default: %(default)s)")


def print_decision(
    decision: Decision, origin_ns: int, as_json: bool, file: str | None = None, offset_ns: int | None = None
) -> None:
    start_s, end_s = (decision.start_ns - origin_ns) / SECOND, (decision.end_ns - origin_ns) / SECOND
    if not as_json:
        line = describe(decision.keyword, start_s, end_s, decision.confidence)
        verdict = f"  rejected: {decision.rejection}" if decision.rejection else ""
        print(f"{f'{file}  ' if file else ''}{line}{verdict}", flush=True)
        return
    details = {name: value for name, value in asdict(decision).items() if not name.endswith("_ns")}
    place = {"keyword": decision.keyword, "start": start_s, "end": end_s, "accepted": decision.accepted}
    details["video_offset"] = None if offset_ns is None else offset_ns / SECOND
    print(json.dumps({**({"file": file} if file else {}), **place, **details}), flush=True)
