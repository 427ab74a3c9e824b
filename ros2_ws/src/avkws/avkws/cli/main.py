"""Picks the subcommand, and turns errors into one line."""

import argparse
import importlib
import os
import sys
from collections.abc import Sequence

from avkws.errors import AvkwsError
from avkws.startup import loading_for_good, use_one_thread_per_library
from avkws.terminal import interrupt_on_stop_signals, say

COMMANDS = {
    "spot": "find keywords in files or bags, as fast as possible",
    "listen": "find keywords from the microphone and camera",
    "enroll": "teach a word, in any language, from about five recordings",
    "doctor": "check the devices, the models and ROS, and say how to mend what is wrong",
    "pronounce": "show how typed words are taken to sound",
    "train": "build a model from recordings",
    "evaluate": "measure a model on recordings, in noise and at lower resolutions",
    "manifest": "list a corpus for train or evaluate",
}
EXTRAS = {"train": "train", "evaluate": "evaluate", "spot": "evaluate"}


def main(argv: Sequence[str] | None = None) -> int:
    use_one_thread_per_library()
    interrupt_on_stop_signals()
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser("avkws", description="Audio-visual keyword spotting.")
    subparsers = parser.add_subparsers(dest="command", required=True)
    parsers = {name: subparsers.add_parser(name, help=text, description=text) for name, text in COMMANDS.items()}
    name = parser.parse_args(arguments[:1]).command
    try:
        # Only the chosen command is imported, since each brings heavy libraries of its own.
        with loading_for_good():
            command = importlib.import_module(f"avkws.cli.{name}")
        command.add_arguments(parsers[name])
        return command.run(parsers[name].parse_intermixed_args(arguments[1:]))
    except ModuleNotFoundError as error:
        target = f"'.[{EXTRAS[name]}]'" if name in EXTRAS else "."
        say(f"error: the Python package {error.name!r} is missing: in the avkws folder, run pip install {target}")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
    except (AvkwsError, OSError) as error:
        say(f"error: {error}")
    except KeyboardInterrupt:
        return 130
    return 1
