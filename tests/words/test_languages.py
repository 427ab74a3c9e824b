import pytest

from avkws.model_store import load_model
from avkws.sources.media import MediaFile
from avkws.words.pinyin import mandarin_syllables
from avkws.words.spanish import spanish_pronunciations
from support.data import rows_of
from support.speech import heard


@pytest.mark.parametrize(
    "spellings", [("前进", "qiánjìn", "qian2jin4", "qianjin"), ("绿色", "lǜsè", "lv4se4"), ("西安", "xi'an")]
)
def test_characters_and_each_way_to_write_pinyin_sound_the_same(spellings):
    first, *others = map(mandarin_syllables, spellings)
    assert len(first) == 2
    assert all(other == first for other in others)


def test_what_is_not_pinyin_is_not_taken_for_it():
    assert mandarin_syllables("stop") == mandarin_syllables("qiánx") == []


@pytest.mark.parametrize(
    ("word", "sounds"),
    [("cinco", ["S IY NG K OW", "TH IY NG K OW"]), ("nueve", ["N W EH B EH"]), ("aquí", ["AA K IY"]), ("3", [])],
)
def test_spanish_is_read_by_its_own_rules(word, sounds):
    assert [" ".join(phones) for phones in spanish_pronunciations(word)] == sounds


@pytest.mark.parametrize(("name", "count"), [("mandarin", 30), ("spanish-digits", 10), ("drive", 9)])
def test_the_bundled_vocabularies_load_by_name(name, count):
    assert len(load_model(vocabulary=name).words) == count


def test_a_real_speakers_mandarin_keywords_are_heard():
    rows = rows_of("mandarin")
    model = load_model(keywords=[row["text"] for row in rows])
    found = [heard(model, MediaFile(row["media"]).wave().samples) for row in rows]
    assert sum(words == [row["text"]] for words, row in zip(found, rows, strict=True)) >= len(rows) / 3


@pytest.mark.parametrize(
    ("keywords", "notice"), [(["eye"], "too short to be reliable"), (["open door", "open drawer"], "sounds like")]
)
def test_a_typed_word_that_is_short_or_like_another_is_warned_of(keywords, notice):
    assert any(notice in text for text in load_model(keywords=keywords).audio.notices())
