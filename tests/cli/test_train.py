import pytest

from avkws.model_store import load_model
from support.commands import assert_one_line_error, avkws, hits_in, spot
from support.data import DIGITS, SMALL_MODEL_WORDS, grid_rows
from support.files import write_manifest


@pytest.mark.parametrize("fusion", ["adaptive", "three-stream"])
def test_a_model_trained_on_a_small_manifest_finds_its_words_in_new_sentences(small_model, fusion):
    model = load_model(str(small_model(fusion)))
    assert model.words == tuple(SMALL_MODEL_WORDS)
    assert model.lips.front_end.codebooks.shape == (32, 512, 36)
    assert model.lips.front_end.whitening.texture.shape == (32, 512, 60)
    if fusion == "adaptive":
        assert model.fusion.weights.hidden_weights.shape == (2, 6)
    else:
        assert model.fusion.weights is None
        assert model.fusion.three_streams.exponents.values.sum(axis=1) == pytest.approx([1] * 5)

    new = [row for row in grid_rows("dev") if row["speaker"] == "s1"][::8]
    lines = spot("--model", small_model(fusion), *(row["media"] for row in new))
    hits = hits_in(lines, new)
    assert hits >= len(new) / 3  # each sentence holds one of the words
    assert hits >= 0.8 * len(lines)


def test_three_streams_are_refused_where_there_is_no_video(tmp_path):
    rows = [{"media": DIGITS, "speaker": speaker, "text": "six seven go to shelf nine please"} for speaker in "abc"]
    manifest = write_manifest(tmp_path / "m.jsonl", rows)
    result = avkws("train", manifest, "--fusion", "three-stream", "--output", tmp_path / "model", "--cache", tmp_path)
    assert_one_line_error(result, "three-stream fusion needs video")


@pytest.mark.parametrize(("keywords", "cause"), [("qwzx", "dictionary has no word 'qwzx'"), ("stop", "'stop' is in 0")])
def test_a_keyword_that_cannot_be_trained_is_refused_before_any_work(tmp_path, keywords, cause):
    manifest = write_manifest(tmp_path / "m.jsonl", [{"media": DIGITS, "speaker": "a", "text": "place green"}])
    result = avkws(
        "train", manifest, "--keywords", keywords, "--output", tmp_path / "model", "--cache", tmp_path / "cache"
    )
    assert_one_line_error(result, cause)
    assert not (tmp_path / "model").exists()
