"""Phones that look alike on the lips."""

import numpy as np

from avkws.words.phones import UNIT_STATES, UNITS

_VISEMES = (
    "silence,P B M,F V,TH DH,T D N L,S Z,SH ZH CH JH,K G NG HH,R ER,W UW UH,OW AO OY,IY IH Y,EH EY AE AH,AA AY AW"
)
VISEME_OF_STATE = np.repeat([[u in v.split() for v in _VISEMES.split(",")].index(True) for u in UNITS], UNIT_STATES)
