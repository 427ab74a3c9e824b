"""Pronounces any phrase: as the user says, else as its language or the dictionary does, else by guessing."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import product

from avkws.errors import AvkwsError
from avkws.manifest import words_in
from avkws.words.dictionary import the_dictionary
from avkws.words.guesser import LETTERS, Guesser
from avkws.words.phones import Phones, Spoken
from avkws.words.pinyin import has_characters, mandarin_syllables
from avkws.words.spanish import spanish_pronunciations
from avkws.words.vocabulary import Vocabulary, plain_words

MAX_VARIANTS = 4
MAX_PHRASE_LETTERS = 100


class Source(StrEnum):
    USER = "user"
    DICTIONARY = "dictionary"
    RULES = "rules"
    GENERATED = "generated"


@dataclass(frozen=True)
class Entry:
    word: str
    variants: tuple[Phones, ...]
    source: Source

    @property
    def written(self) -> str:
        """As a vocabulary file would have it."""
        return f"[{', '.join(' '.join(phones) for phones in self.variants)}]"


class Lexicon:
    def __init__(self, guesser: Guesser, overrides: Mapping[str, tuple[Phones, ...]] | None = None) -> None:
        self._guesser = guesser
        self._overrides = overrides or {}
        self._dictionary = the_dictionary()

    def entries(self, phrase: str, language: str = "en") -> list[Entry]:
        if len(phrase) > MAX_PHRASE_LETTERS:
            raise AvkwsError(f"the keyword {phrase[:20]!r}... is longer than {MAX_PHRASE_LETTERS} characters")
        if not (words := words_in(phrase.replace("_", " "))):
            raise AvkwsError(f"the keyword {phrase!r} has no word in it")
        return [self.entry(word, language) for word in words]

    def entries_of(self, vocabulary: Vocabulary) -> list[Entry]:
        """Each word once."""
        texts = [(text, keyword.language) for keyword in vocabulary.keywords for text in keyword.phrases]
        return list(dict.fromkeys(entry for text in texts for entry in self.entries(*text)))

    def entry(self, written: str, language: str = "en") -> Entry:
        word = "".join(plain_words(written))
        if word in self._overrides:
            return Entry(word, self._overrides[word], Source.USER)
        if language == "es" and (spanish := spanish_pronunciations(written)):
            return Entry(word, tuple(spanish), Source.RULES)
        mandarin = sum(syllables := mandarin_syllables(written), ())
        has_tones = word[-1:].isdigit() or (word != written and word not in self._dictionary)
        if mandarin and (language == "zh" or has_characters(word) or has_tones):
            return Entry(word, (mandarin,), Source.RULES)
        if word in self._dictionary:
            return Entry(word, tuple(self._dictionary.pronunciations(word)), Source.DICTIONARY)
        if any(letter.isdigit() for letter in word):
            raise AvkwsError(f"cannot pronounce {word!r}: write numbers as words")
        if word and set(word) <= set(LETTERS) and (guesses := self._guesser.pronunciations(word)):
            guesses += [mandarin] * (len(syllables) > 1)  # it may be pinyin without its tones
            return Entry(word, tuple(dict.fromkeys(guesses)), Source.GENERATED)
        raise AvkwsError(
            f"cannot pronounce {written!r}: teach it with 'avkws enroll', spell it as English would, "
            "or give its phones in a vocabulary"
        )

    def variants(self, phrase: str, language: str = "en") -> list[Spoken]:
        """The likeliest ways to say the whole phrase."""
        ranked: list[tuple[int, Spoken]] = [(0, ())]
        for entry in self.entries(phrase, language):
            pairs = product(ranked, enumerate(entry.variants))
            ranked = sorted((cost + rank, (*said, phones)) for (cost, said), (rank, phones) in pairs)
            del ranked[MAX_VARIANTS:]
        return [spoken for _, spoken in ranked]
