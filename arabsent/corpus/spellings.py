"""The common ways to write the labels of sentiment, offence and dialect."""

import re
from collections.abc import Sequence
from functools import cache

from arabsent.text.normalizing import normalize

# Case, punctuation, spacing, hamza and diacritics do not matter, so each needs no variants.
_SPELLINGS = {
    "positive": "pos, positif, positivo, good, إيجابي, إيجابية, إيجاب, موجب",
    "negative": "neg, négatif, negatif, negativo, bad, سلبي, سلبية, سلب, سالب",
    "neutral": "neu, neut, neutre, neutro, obj, objective, محايد, محايدة, حيادي, حيادية, موضوعي",
    "hate": "hs, hate speech, hateful, كراهية, خطاب كراهية, خطاب الكراهية",
    "offensive": "off, offense, offence, abusive, abuse, toxic, مسيء, مسيئ, مسيئة, إساءة, مهين",
    "normal": (
        "not off, not offensive, non offensive, inoffensive, not abusive, non abusive, not toxic, "
        "non toxic, clean, none, neither, عادي, طبيعي, سليم, غير مسيء, غير مسيئ"
    ),
    "not hate": "not hs, non hate, no hate, not hateful, non hateful, ليس كراهية, غير كراهية",
    "egyptian": "egy, egypt, مصري, مصرية",
    "gulf": "glf, gul, khaleeji, khaliji, خليجي, خليجية",
    "iraqi": "irq, iraq, عراقي, عراقية",
    "levantine": "lev, levant, shami, شامي, شامية",
    "maghrebi": "mgh, mag, magreb, maghreb, north african, مغاربي, مغاربية",
    "msa": "modern standard arabic, standard, fusha, فصحى, الفصحى",
}
_SIGNS = {"-1": "negative", "0": "neutral", "1": "positive", "+1": "positive"}


def meanings(labels: Sequence[str]) -> list[str | None]:
    """What each label of one set stands for, where that is plain.

    Numbers count only as -1, 0 and 1: without a -1, a 0 could be negative, neutral or harmless.
    """
    if "-1" in labels and set(labels) <= set(_SIGNS):
        return [_SIGNS[label] for label in labels]
    return [_meaning_of_key().get(key) for key in _keys(labels)]


@cache
def _meaning_of_key() -> dict[str, str]:
    return {
        key: meaning
        for meaning, spellings in _SPELLINGS.items()
        for key in _keys([meaning, *spellings.split(",")])
    }


def _keys(labels: Sequence[str]) -> list[str]:
    return [re.sub(r"[\W_]", "", label) for label in normalize(labels)]
