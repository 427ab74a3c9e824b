"""avkws manifest"""

import argparse
import json
import os
from pathlib import Path

from avkws.errors import AvkwsError
from avkws.files import write_whole
from avkws.importers import grid_rows, lombard_rows, word_folder_rows
from avkws.terminal import say

LAYOUTS = {"grid": grid_rows, "lombard": lombard_rows, "words": word_folder_rows}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("layout", choices=list(LAYOUTS), help="GRID, Lombard GRID, or a folder for each word")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, required=True, metavar="FILE", help="the manifest to create")


def run(options: argparse.Namespace) -> int:
    if not options.folder.is_dir():
        raise AvkwsError(f"{options.folder}: no such folder")
    if options.output.exists():
        raise AvkwsError(f"{options.output} exists already; remove it or choose another name")
    base = options.output.resolve().parent
    rows = [
        row | {"media": os.path.relpath(row["media"], base)}
        for row in LAYOUTS[options.layout](options.folder.resolve())
    ]
    if not rows:
        raise AvkwsError(f"{options.folder} holds no recordings in the {options.layout} layout")
    write_whole(options.output, "".join(json.dumps(row) + "\n" for row in rows).encode())
    say(f"wrote {options.output}: {len(rows)} recordings by {len({row['speaker'] for row in rows})} speakers")
    return 0
