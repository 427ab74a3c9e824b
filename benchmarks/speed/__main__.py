import argparse
import tempfile
from pathlib import Path

from benchmarks.speed import commands, core, graph

PARTS = {
    part.__name__: part
    for part in (
        *(core.sound, core.pictures),
        *(graph.start, graph.load, graph.delay, graph.small_board, graph.paper),
        *(commands.spot, commands.enroll, commands.evaluate, commands.train),
    )
}

parser = argparse.ArgumentParser("python -m benchmarks.speed", description="Run it on an idle machine.")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"some of {', '.join(PARTS)} (default: all)")
names = parser.parse_args().parts or list(PARTS)
if unknown := set(names) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()!r}")
print("| Figure | Measured | Target | Baseline |\n|---|---|---|---|")
with tempfile.TemporaryDirectory() as folder:
    for name in names:
        for row in PARTS[name](Path(folder)):
            print("|", " | ".join([*row, "", ""][:4]), "|", flush=True)
