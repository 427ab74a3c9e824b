"""avkws train"""

import argparse
from pathlib import Path

from avkws.errors import AvkwsError
from avkws.events import Sense
from avkws.files import check_writable
from avkws.manifest import read_media, read_recordings
from avkws.model_store import save_model
from avkws.sources.media import MediaFile
from avkws.terminal import say
from avkws.training.cache import FeatureCache, default_cache_folder
from avkws.training.corpus import MIN_TAKES, MOST_VIEWS, prepare
from avkws.training.recipe import train
from avkws.words.vocabulary import split_keywords


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("manifest", type=Path, help="JSON lines, each with media, speaker and text")
    add("--output", type=Path, required=True, metavar="FOLDER", help="where the model goes")
    add(
        "--keywords",
        type=split_keywords,
        default=[],
        metavar='"a,b"',
        help=f"default: all words in {MIN_TAKES} or more recordings",
    )
    add(
        "--speech",
        type=Path,
        action="append",
        default=[],
        metavar="MANIFEST",
        help="more speech for the sound's models",
    )
    add("--noise", type=Path, action="append", default=[], metavar="MANIFEST", help="noise to mix into the sound")
    add(
        "--fusion",
        choices=["adaptive", "three-stream"],
        default="adaptive",
        help="how a candidate's sound and lips are combined (default: %(default)s)",
    )
    add(
        "--copies",
        type=int,
        choices=range(1, MOST_VIEWS + 1),
        default=MOST_VIEWS,
        metavar="N",
        help="the most varied copies to make of a recording; fewer is quicker and worse (default: %(default)s)",
    )
    add(
        "--cache",
        type=Path,
        default=default_cache_folder(),
        metavar="FOLDER",
        help="for features (default: %(default)s)",
    )


def run(options: argparse.Namespace) -> int:
    recordings = read_recordings(options.manifest, on_task=True)
    recordings += [recording for manifest in options.speech for recording in read_recordings(manifest, on_task=False)]
    noise = [media for manifest in options.noise for media in read_media(manifest)]
    keywords = list(dict.fromkeys(keyword.casefold() for keyword in options.keywords))
    check_writable(options.output)
    three_streams = options.fusion == "three-stream"
    if three_streams and not any(Sense.VISUAL in MediaFile(r.media).senses for r in recordings if r.on_task):
        raise AvkwsError(f"three-stream fusion needs video, and no recording in {options.manifest} has any")
    cache = FeatureCache(options.cache)
    model = train(prepare(recordings, keywords, noise, cache, options.copies), cache, three_streams)
    save_model(model, options.output)
    say(f"wrote {options.output}, which knows {', '.join(model.words)}")
    say(f"the features cached in {options.cache} may be deleted")
    return 0
