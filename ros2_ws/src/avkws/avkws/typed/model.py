"""A model that knows phones rather than words, and so can listen for any vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from avkws.audio.encoder import NO_WHOLE_WORD, Encoder
from avkws.enrolled.lessons import template_of
from avkws.errors import AvkwsError
from avkws.events import Modality
from avkws.fusion.model import Calibration
from avkws.fusion.trust import Trust
from avkws.fusion.typed import TypedFusion
from avkws.model import LipModel, Model
from avkws.typed.commands import CommandJudge
from avkws.typed.embedding import WordEmbedder
from avkws.typed.lips import LipSense
from avkws.typed.phrase import Phrase, TaughtPhrase, Way
from avkws.typed.remarks import remarks_on
from avkws.typed.search import TypedSense
from avkws.typed.side_words import SideWords
from avkws.typed.verifier import Verifier
from avkws.vision.lip_network import LipNetwork
from avkws.words.dictionary import the_dictionary
from avkws.words.guesser import Guesser
from avkws.words.lexicon import Lexicon
from avkws.words.phones import Phones, Spoken
from avkws.words.requests import LEAD_INS, NOT_LEAD_INS, TAILS
from avkws.words.vocabulary import Keyword, Vocabulary, plain_words

MAX_PHONES = 40  # about as many as fit in the longest word that the search follows


@dataclass(frozen=True)
class PhoneModel:
    encoder: Encoder
    embedder: WordEmbedder
    verifier: Verifier
    guesser: Guesser
    calibrations: dict[Modality, Calibration]
    lips: LipNetwork | None = None
    trust: Trust | None = None

    def listening_for(self, vocabulary: Vocabulary) -> Model:
        lexicon = Lexicon(self.guesser, vocabulary.pronunciations)
        phrasebook = Phrasebook(self.encoder.whole_words, self.embedder, lexicon)
        typed = _distinct(
            {k: [p for text in k.phrases for p in phrasebook.ways(text, k.language)] for k in vocabulary.keywords}
        )
        phrases: dict[Keyword, list[Way]] = {
            keyword: [*ways, *self._taught(keyword)] for keyword, ways in typed.items()
        }
        sought = [phrase for ways in phrases.values() for phrase in ways]
        # One keyword may lead to another, as a name does. "Stop right there" must not turn the robot.
        lead_ins = [phrase for keyword, ways in phrases.items() if not keyword.stops for phrase in ways]
        lead_ins += [phrase for text in (*LEAD_INS, *NOT_LEAD_INS) for phrase in phrasebook.ways(text)]
        # A taught word fits any talk loosely, so what comes before a keyword is also read without those.
        typed_lead_ins = [phrase for phrase in lead_ins if isinstance(phrase, Phrase)]
        judge = CommandJudge(
            self.verifier,
            [SideWords(typed_lead_ins), *[SideWords(lead_ins)] * (len(lead_ins) > len(typed_lead_ins))],
            SideWords([phrase for text in TAILS for phrase in phrasebook.ways(text)]),
            frozenset(phrase.text for phrase in sought),
        )
        # The verifier has weighed a word's rivals already, so fusion need not wait for them.
        keywords = {keyword.label: keyword for keyword in phrases}
        fusion = TypedFusion(tuple(keywords), self.calibrations, hold_ns=0, trust=self.trust, keywords=keywords)
        labels = tuple(keyword.label for keyword, ways in phrases.items() for _ in ways)
        sense = TypedSense.of(
            sought,
            labels,
            encoder=self.encoder,
            judge=judge,
            phrases={keyword.label: (keyword, ways) for keyword, ways in phrases.items()},
            remarks=partial(remarks_on, typed, lexicon.entries_of(vocabulary)),
        )
        if self.lips is None:
            return Model(sense, None, fusion)
        ways = {keyword.label: ways for keyword, ways in phrases.items()}
        seen = LipSense.of(sought, labels, ways=ways, known_pairs=self.lips.known_pairs)
        return Model(sense, LipModel(self.lips, seen), fusion)

    def _taught(self, keyword: Keyword) -> list[TaughtPhrase]:
        if not keyword.takes:
            return []
        # Its label may be a translation, so the rules for English words do not apply to it.
        return [TaughtPhrase(f"<{keyword.label}>", template_of(keyword.takes, self.encoder, self.lips))]


class Phrasebook:
    def __init__(self, whole_words: Sequence[str], embedder: WordEmbedder, lexicon: Lexicon) -> None:
        self._embedder, self._lexicon = embedder, lexicon
        self.ways = cache(self._ways)
        usual = (the_dictionary().pronunciations(word)[0] for word in whole_words)
        self._columns: dict[Spoken, int] = {(phones,): n for n, phones in enumerate(usual, NO_WHOLE_WORD + 1)}

    def _ways(self, text: str, language: str = "en") -> list[Phrase]:
        words = " ".join(plain_words(text))
        ways = [
            Phrase(words, spoken, np.stack(list(map(self._embedder.embed, spoken))), self._columns.get(spoken, 0))
            for spoken in self._lexicon.variants(text, language)
        ]
        if ways[0].phone_count > MAX_PHONES:
            raise AvkwsError(f"the keyword {text!r} has more than {MAX_PHONES} phones: choose a shorter one")
        return ways


def _distinct(phrases: dict[Keyword, list[Phrase]]) -> dict[Keyword, list[Phrase]]:
    """Two keywords that sound the same would cancel each other, so a sound goes to the one whose usual sound it is."""
    owners: dict[Phones, Keyword] = {}
    kept: dict[Keyword, list[Phrase]] = {keyword: [] for keyword in phrases}
    ranked = [(rank, keyword, phrase) for keyword, ways in phrases.items() for rank, phrase in enumerate(ways)]
    for rank, keyword, phrase in sorted(ranked, key=lambda entry: entry[0]):
        if (sound := sum(phrase.spoken, ())) not in owners:
            owners[sound] = keyword
            kept[keyword].append(phrase)
        elif rank == 0:
            raise AvkwsError(f"the keywords {owners[sound].label!r} and {keyword.label!r} sound the same: keep one")
    return kept
