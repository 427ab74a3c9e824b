"""avkws listen"""

import argparse
import time
from contextlib import closing

from avkws.cli.spotting import add_device_arguments, add_spotting_arguments, chosen_model, new_pipeline, print_decision
from avkws.events import Modality, Sense
from avkws.fusion.safeguards import Safeguards
from avkws.sources import NO_DEVICE
from avkws.sources.live import live_captures
from avkws.terminal import say
from avkws.vision.hints import ADVICE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_device_arguments(parser)
    add_spotting_arguments(parser)


def run(options: argparse.Namespace) -> int:
    pipeline, safeguards = new_pipeline(chosen_model(options), options, Modality(options.modality)), Safeguards()
    microphone = options.microphone if Sense.AUDIO in pipeline.modality.senses else NO_DEVICE
    camera = options.camera if Sense.VISUAL in pipeline.modality.senses else NO_DEVICE
    origin_ns, hint = time.monotonic_ns(), None
    with closing(live_captures(microphone, camera, say)) as captures:
        for capture in captures:
            for decision in (safeguards.checked(decision, time.monotonic_ns()) for decision in pipeline.push(capture)):
                if decision.accepted or options.candidates:
                    print_decision(decision, origin_ns, options.json, offset_ns=pipeline.offset_ns)
            if pipeline.view and pipeline.view.stamp_ns and pipeline.view.hint is not hint:
                say(ADVICE[hint := pipeline.view.hint])
    return 0
