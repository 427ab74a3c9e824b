"""What a user should know about the words that they typed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from avkws.typed.phrase import Phrase
from avkws.words.lexicon import Entry, Source
from avkws.words.phones import VOWELS, Phones
from avkws.words.vocabulary import Keyword, plain_words
from avkws.words.vocabulary_file import BUNDLED, read_vocabulary

MAX_SHORT_PHONES = 3


def remarks_on(ways: Mapping[Keyword, Sequence[Phrase]], entries: Sequence[Entry]) -> Iterator[str]:
    for entry in entries:
        if entry.source is Source.GENERATED:
            yield (
                f"{entry.word!r} is not in the dictionary, so it is taken to sound {entry.written}; "
                "a vocabulary can correct that"
            )
    # Nothing is said of the bundled words, or of those that the network knows whole, since the user cannot do better.
    bundled = (keyword for path in BUNDLED.values() for keyword in read_vocabulary(path).keywords)
    usual = {" ".join(plain_words(text)) for keyword in bundled for text in keyword.phrases}
    usual |= {way.text for phrases in ways.values() for way in phrases if way.whole_word_column}
    sounds = {sum(way.spoken, ()): (keyword.label, way.text) for keyword, phrases in ways.items() for way in phrases}
    if short := {text: None for phones, (_, text) in sounds.items() if _is_short(phones) and text not in usual}:
        yield f"too short to be reliable: {', '.join(map(repr, short))}; two syllables or more work better"
    for (label, text), (other_label, other_text) in _one_phone_apart(sounds):
        if label != other_label and not {text, other_text} <= usual:
            yield f"{text!r} sounds like {other_text!r}, so each may be missed or taken for the other"


def _is_short(phones: Phones) -> bool:
    return len(phones) <= MAX_SHORT_PHONES and sum(phone in VOWELS for phone in phones) <= 1


def _one_phone_apart(sounds: Mapping[Phones, tuple[str, str]]) -> list[tuple[tuple[str, str], tuple[str, str]]]:
    """The phone may be changed, added or left out."""
    neighbours = defaultdict(set)
    for phones, owner in sounds.items():
        for place in range(len(phones) + 1):
            for rest in (phones[place:], phones[place + 1 :]):
                neighbours[phones[:place], rest].add(owner)
    return sorted({pair for group in neighbours.values() for pair in combinations(sorted(group), 2)})
