import json

import pytest

from support.commands import assert_one_line_error, avkws, hits_in, spot
from support.data import DEMO, PAPER
from support.files import write_manifest


def evaluate(tmp_path, manifest, *options):
    result = avkws("evaluate", manifest, "--json", tmp_path / "report.json", *options)
    assert result.returncode == 0, result.stderr
    return json.loads((tmp_path / "report.json").read_text())["results"], result.stdout


def test_it_counts_what_spot_finds_and_noise_makes_it_worse(unseen_rows, tmp_path):
    rows = unseen_rows[::11]
    manifest = write_manifest(tmp_path / "<b>$a_$.jsonl", rows)
    page = tmp_path / "report.html"
    results, table = evaluate(
        tmp_path, manifest, *PAPER, "--noise", "babble", "--snr=-5", "--mouth-width", "100,10", "--html", page
    )
    by_condition = {tuple(result["condition"].values()): result for result in results}
    assert len(by_condition) == 8

    lines = spot(*PAPER, *(row["media"] for row in rows))
    hits = hits_in(lines, rows)
    clean = by_condition["both", None, None, 100]
    assert sum(counts["found"] for counts in clean["keywords"].values()) == hits > 0
    assert sum(counts["false_alarms"] for counts in clean["keywords"].values()) == len(lines) - hits
    assert by_condition["both", "babble", -5, 100]["figure_of_merit"]["value"] < clean["figure_of_merit"]["value"]
    assert by_condition["visual", None, None, 10]["miss_curve"] != by_condition["visual", None, None, 100]["miss_curve"]
    assert "babble -5 dB" in table
    assert page.read_text().count("<img") == 3
    assert "<b>" not in page.read_text()


def test_sound_files_with_plain_text_and_recorded_noise(tmp_path):
    manifest = write_manifest(tmp_path / "m.jsonl", [{"media": DEMO, "text": "HELP, left. Come here! Stop. Zero."}])
    keywords = ["--keywords", "help,left,Come Here,stop,zero"]
    (clean, faint), _ = evaluate(tmp_path, manifest, *keywords, "--noise", DEMO, "--snr", "60")
    assert clean["true_positive_rate"]["value"] == faint["true_positive_rate"]["value"] == 80
    assert clean["keywords"]["zero"] == {"said": 1, "found": 0, "false_alarms": 0}


def test_figures_that_could_mislead_come_with_a_notice(tmp_path, unseen_rows):
    result = avkws("evaluate", *PAPER, write_manifest(tmp_path / "m.jsonl", [{"media": DEMO}, unseen_rows[0]]))
    assert "1 of 2 recordings have no video" in result.stderr
    assert "allows no false alarm" in result.stderr


@pytest.mark.parametrize(
    ("row", "options", "cause"),
    [
        ({}, ["--noise", "pink"], "unknown noise 'pink'"),
        ({}, ["--snr", "5"], "needs a noise"),
        ({}, ["--modality", "visual"], "needs video"),
        ({}, ["--mouth-width", "25"], "needs the lips"),
        ({"words": [["go", 1]]}, [], 'line 1: "words" must be'),
        ({"words": [["go", 2, 1]]}, [], "ends before it starts"),
    ],
)
def test_bad_input_is_a_one_line_error(tmp_path, row, options, cause):
    manifest = write_manifest(tmp_path / "m.jsonl", [{"media": DEMO, **row}])
    assert_one_line_error(avkws("evaluate", manifest, *options), cause)
