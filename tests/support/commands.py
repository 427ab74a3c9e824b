"""Runs the command line as a user does."""

import json
import subprocess
import sys

from support.data import count_hits


def avkws(*arguments, timeout=600, **options):
    command = [sys.executable, "-m", "avkws", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)


def spot(*arguments):
    result = avkws("spot", "--json", *arguments)
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def assert_one_line_error(result, cause):
    assert result.returncode != 0
    assert result.stdout == ""
    assert result.stderr.count("\n") == 1, result.stderr
    assert cause in result.stderr


def hits_in(lines, rows):
    """How many of spot's lines are true words of the manifest's rows."""
    return sum(
        count_hits(
            [(e["keyword"], e["start"], e["end"]) for e in lines if e["file"] == str(row["media"])], row["words"]
        )
        for row in rows
    )
