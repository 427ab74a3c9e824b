"""Spanish spelling, as the English phones nearest to it."""

import re
import unicodedata

from avkws.words.phones import Phones

# The first rule that matches wins. "TH" is Spain's "z", which is "S" in America.
_RULES = [
    (re.compile(pattern), tuple(phones))
    for rule in [
        "ch CH",
        "ll Y",
        "rr R",
        "qu K",
        "gu(?=[ei]) G",
        "g(?=[ei]) HH",
        "c(?=[ei]) TH",
        "z TH",
        "c K",
        "j HH",
        "h",
        "ñ N Y",
        "v B",
        "x K S",
        "n(?=[gk]|c[aou]) NG",
        "a[iy] AY",
        "e[iy] EY",
        "o[iy] OY",
        "au AW",
        "[uü](?=[aeio]) W",
        "[iy](?=[aeou]) Y",
        "a AA",
        "e EH",
        "[iy] IY",
        "o OW",
        "[uü] UW",
        "b B",
        "d D",
        "f F",
        "g G",
        "k K",
        "l L",
        "m M",
        "n N",
        "p P",
        "r R",
        "s S",
        "t T",
        "w W",
    ]
    for pattern, *phones in [rule.split()]
]


def spanish_pronunciations(word: str) -> list[Phones]:
    """Empty if it has a sign that Spanish lacks."""
    letters = unicodedata.normalize("NFC", unicodedata.normalize("NFD", word).replace("\N{COMBINING ACUTE ACCENT}", ""))
    phones: Phones = ()
    place = 0
    while place < len(letters):
        rule = next(((found, sounds) for pattern, sounds in _RULES if (found := pattern.match(letters, place))), None)
        if rule is None:
            return []
        place, phones = rule[0].end(), phones + rule[1]
    american = tuple("S" if phone == "TH" else phone for phone in phones)
    return list(dict.fromkeys([american, phones])) if phones else []
