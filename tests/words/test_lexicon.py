import numpy as np
import pytest

from avkws.model_store import read_model
from avkws.words.dictionary import the_dictionary
from avkws.words.guesser import LETTERS, is_held_out
from avkws.words.lexicon import MAX_VARIANTS, Lexicon, Source
from support.commands import avkws


@pytest.fixture(scope="module")
def guesser():
    return read_model("default").guesser


def test_most_words_that_the_guesser_never_saw_come_out_as_the_dictionary_has_them(guesser):
    words = [word for word in the_dictionary() if set(word) <= set(LETTERS) and is_held_out(word)][::8]
    assert np.mean([guesser.pronunciations(word)[0] in the_dictionary().pronunciations(word) for word in words]) > 0.6


def test_the_user_comes_before_the_dictionary_and_the_dictionary_before_a_guess(guesser):
    entries = Lexicon(guesser, {"go": (("G", "UW"),)}).entries("Go, Café zorblat!")
    assert [(e.word, e.source) for e in entries] == [
        ("go", Source.USER),
        ("cafe", Source.DICTIONARY),
        ("zorblat", Source.GENERATED),
    ]


def test_a_phrase_has_few_variants_and_the_usual_one_first(guesser):
    variants = Lexicon(guesser).variants("the record to read")
    assert len(variants) == MAX_VARIANTS
    assert variants[0] == tuple(the_dictionary().pronunciations(word)[0] for word in ("the", "record", "to", "read"))


def test_what_pronounce_prints_can_be_pasted_into_a_vocabulary(tmp_path):
    guessed, known = avkws("pronounce", "zorblat home").stdout.splitlines()
    assert known == "home: [HH OW M]  # dictionary"
    (file := tmp_path / "words.yaml").write_text(f"keywords: [zorblat]\npronunciations:\n  {guessed}")
    assert (
        avkws("pronounce", "--vocabulary", file).stdout.strip() == guessed.replace("# generated", "# user") != guessed
    )
