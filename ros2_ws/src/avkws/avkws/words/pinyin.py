"""Mandarin, in characters or pinyin, as the English phones nearest to it. Tones are not heard."""

import re
import unicodedata

from avkws.words.phones import Phones


def _table(text: str) -> dict[str, Phones]:
    return {spelling: tuple(phones) for spelling, *phones in map(str.split, text.split(","))}


# Where several English phones are near, these are the ones in which the default model best heard a Mandarin speaker.
INITIALS = _table(
    "b B,p P,m M,f F,d D,t T,n N,l L,g G,k K,h HH,j JH,q CH,x S,zh JH,ch CH,sh SH,r ZH,z T S,c T S,s S,y Y,w W"
)
# "v" is the vowel of "lü". "ir" and "iz" are what "i" stands for in "shi" and in "si".
FINALS = _table(
    "a AA AH,o AO,e UH AH,i IY IY,u UW,v UW IY,ir UH,iz AH,ai AY,ei EY,ao AA L,ou OW,an AY N,en AH N,ang AA NG,"
    "eng AH N,ong OW N,er AA R,ia Y AH,ie IY EH,iao IY OW,iu Y UW,ian IY EH N,in IY N,iang IY AA NG,ing IY NG,"
    "iong Y OW NG,ua W AA,uo W AO,uai W AY,ui W IY,uan W AA N,un W AH N,uang W AA N,ve UW EH,van Y EH N,vn IH N"
)
_WRITTEN_FINALS = sorted({*FINALS, "ue"} - {"ir", "iz"}, key=len, reverse=True)
# An "n", "g" or "r" before a vowel begins the next syllable.
_SYLLABLE = re.compile(f"(zh|ch|sh|[bpmfdtnlgkhjqxrzcsyw])?({'|'.join(_WRITTEN_FINALS)})(?![aeiouv])[0-5']*")


def has_characters(word: str) -> bool:
    return any(unicodedata.name(sign, "").startswith("CJK UNIFIED") for sign in word)


def mandarin_syllables(word: str) -> list[Phones]:
    """Empty unless the whole word is characters or pinyin."""
    if has_characters(word):
        from pypinyin import lazy_pinyin  # its tables take a third of a second and 50 MB

        word = "'".join(lazy_pinyin(word))
    letters = unicodedata.normalize("NFD", word).replace("u\N{COMBINING DIAERESIS}", "v")
    toneless = "".join(sign for sign in letters if not unicodedata.combining(sign))
    syllables = list(_SYLLABLE.finditer(toneless))
    if "".join(syllable[0] for syllable in syllables) != toneless:
        return []
    return [_phones(syllable[1] or "", syllable[2]) for syllable in syllables]


def _phones(initial: str, final: str) -> Phones:
    if final == "ue" or (initial in ("j", "q", "x", "y") and final in ("u", "uan", "un")):
        final = "v" + final[1:]
    elif final == "i" and initial in ("zh", "ch", "sh", "r", "z", "c", "s"):
        final = "iz" if initial in "zcs" else "ir"
    elif initial == "y" and final in ("e", "an"):
        initial, final = "", "i" + final
    elif final == "o" and initial in ("b", "p", "m", "f"):
        final = "uo"
    return INITIALS.get(initial, ()) + FINALS[final]
