import json

import pytest

from support.commands import assert_one_line_error, avkws

ALIGN = "0 12500 sil\r\n12500 20000 lay\r\n20000 21000 sp\r\n21000 30000 red\r\n30000 74500 sil\r\n"


def listed(tmp_path, layout, files):
    for name in files:
        (path := tmp_path / "corpus" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(ALIGN if name.endswith(".align") else "")
    result = avkws("manifest", layout, tmp_path / "corpus", "--output", tmp_path / "m.jsonl")
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in (tmp_path / "m.jsonl").read_text().splitlines()], result.stderr


@pytest.mark.parametrize(
    ("video", "alignment"), [("s3/lr.mpg", "alignments/s3/lr.align"), ("s3/video/mpg_6000/lr.mpg", "align/lr.align")]
)
def test_grid_as_it_is_published(tmp_path, video, alignment):
    rows, notices = listed(tmp_path, "grid", [video, alignment, "s3/other.mpg", "s3/Thumbs.db", "__MACOSX/s3/._lr.mpg"])
    words = [["lay", 0.5, 0.8], ["red", 0.84, 1.2]]
    assert rows == [{"media": f"corpus/{video}", "speaker": "s3", "text": "lay red", "words": words}]
    assert "leaving out 1 videos" in notices


def test_lombard_grid_gives_the_words_of_a_name_and_the_times_of_their_phones(tmp_path):
    names = ["SIL_S", "l_B", "ey_E", "SIL", "ay_S"]
    phones = [{"phone": name, "offset": number / 10, "duration": 0.1} for number, name in enumerate(names)]
    (tmp_path / "corpus" / "alignment").mkdir(parents=True)
    (tmp_path / "corpus" / "alignment" / "s2_l_lgiz4s.json").write_text(json.dumps({"s2_l_lgiz4s": phones}))
    (row,), notices = listed(tmp_path, "lombard", ["front/s2_l_lgiz4s.mov", "front/s2_p_lgiz4s_WRONG_lgiz5s.mov"])
    assert (row["speaker"], row["text"]) == ("s2", "lay green in z four soon")
    assert row["phone_edges"] == [[0.1, 0.2, 0.3], [0.4, 0.5]]
    assert "leaving out 1 videos" in notices


def test_a_folder_for_each_word(tmp_path):
    rows, _ = listed(
        tmp_path, "words", ["go/p1_0.WAV", "go/notes.txt", "turn_left/1.mp4", "_noise_/hum.wav", "stray.wav"]
    )
    assert [tuple(row.values()) for row in rows] == [
        ("corpus/go/p1_0.WAV", "p1", "go"),
        ("corpus/turn_left/1.mp4", "unknown", "turn left"),
    ]


def test_an_existing_manifest_is_left_alone(tmp_path):
    (manifest := tmp_path / "m.jsonl").write_text("mine")
    assert_one_line_error(avkws("manifest", "words", tmp_path, "--output", manifest), "exists already")
    assert manifest.read_text() == "mine"
