"""When two labels are the same, and what the common ones of each task mean."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

# The classes of each ready model, in the order in which a report shows them.
CLASSES = {
    "dialect": ("egyptian", "gulf", "iraqi", "levantine", "maghrebi", "msa", "other"),
    "sentiment": ("negative", "neutral", "positive"),
    "hate": ("hate", "offensive", "normal"),
}

# Case, punctuation, spacing, hamza and diacritics do not matter, so each needs no variants.
_SPELLINGS = {
    "positive": "pos, positif, positivo, good, إيجابي, إيجابية, إيجاب, موجب",
    "negative": "neg, négatif, negativo, bad, سلبي, سلبية, سلب, سالب",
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
_LOOK_ALIKES = str.maketrans("أإآىةیک", "ااايهيك", "ـ")


def plain_spelling(text: str) -> str:
    """A name or label without case, diacritics, invisible marks or look-alike letters."""
    letters = unicodedata.normalize("NFKC", text).casefold().translate(_LOOK_ALIKES)
    return "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))


def label_key(label: str) -> str:
    """What two labels share if they differ only in case, spacing, hamza or a final full stop."""
    key = "".join(plain_spelling(label).split())
    return key.rstrip(".") or key


def fold_labels(labels: Sequence[str]) -> list[str]:
    """Give each class its commonest spelling. A blank label becomes `""`."""
    spellings: dict[str, Counter[str]] = {}
    keys = {}
    for label, count in Counter(labels).items():
        keys[label] = label_key(label)
        spellings.setdefault(keys[label], Counter())[" ".join(label.split())] += count
    # A tie goes to the lower case, so that the order of the rows does not matter.
    chosen = {key: max(seen, key=lambda s: (seen[s], s)) for key, seen in spellings.items()}
    chosen[""] = ""
    return [chosen[keys[label]] for label in labels]


def meanings(labels: Sequence[str]) -> list[str | None]:
    """What each label of one set stands for, where that is plain.

    Numbers count only as -1, 0 and 1: without a -1, a 0 could be negative, neutral or harmless.
    """
    if "-1" in labels and set(labels) <= set(_SIGNS):
        return [_SIGNS[label] for label in labels]
    return [_meaning_of_letters().get(_letters(label)) for label in labels]


@cache
def _meaning_of_letters() -> dict[str, str]:
    return {
        _letters(spelling): meaning
        for meaning, spellings in _SPELLINGS.items()
        for spelling in (meaning, *spellings.split(","))
    }


def _letters(label: str) -> str:
    # Taken apart, an accented letter or a seated hamza is a plain letter and a mark.
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFD", plain_spelling(label)))
