"""Arabizi: Arabic in Latin letters and digits."""

from arabsent.text.arabizi.alphabet import DIALECTS
from arabsent.text.arabizi.romanising import romanise, spellings
from arabsent.text.arabizi.sound import sound_key

__all__ = ["DIALECTS", "romanise", "sound_key", "spellings"]
