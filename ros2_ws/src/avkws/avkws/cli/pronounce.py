"""avkws pronounce"""

import argparse

from avkws.cli.spotting import add_model_arguments
from avkws.model_store import read_phone_model
from avkws.words.lexicon import Lexicon
from avkws.words.vocabulary_file import chosen_vocabulary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("phrases", nargs="*", metavar="PHRASE", help="a word or phrase (default: every keyword)")
    add_model_arguments(parser)


def run(options: argparse.Namespace) -> int:
    model = read_phone_model(options.model)
    vocabulary = chosen_vocabulary([*options.phrases, *options.keywords], options.vocabulary)
    for entry in Lexicon(model.guesser, vocabulary.pronunciations).entries_of(vocabulary):
        print(f"{entry.word}: {entry.written}  # {entry.source}")
    return 0
