"""Which prefixes and suffixes each kind of word takes, in normalised spelling.

A word matches a term only if all that surrounds the term's stem is a prefix and a suffix that
this kind of stem allows. So كلب is found in يالكلب, and never in كلبش.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from arabsent.text.particles import ARTICLES, CONJUNCTIONS

# The ways to inflect a stem, as bits. A stem, a prefix and a suffix fit if they share one.
(
    AS_LISTED,  # With no affix at all.
    FIXED,
    SHORT,  # A noun of two letters, which nearly any affix would turn into another word.
    NOUN,
    POSSESSED,  # A noun with a pronoun attached, which rules out the article.
    ADJECTIVE,
    PERFECT,
    IMPERFECT,  # Without the letter that marks the person.
    PERFECT_SH,  # With the ش of ما...ش.
    IMPERFECT_SH,
    LATIN,
) = (1 << bit for bit in range(11))
NEGATED_BY_SH = PERFECT_SH | IMPERFECT_SH
_PERFECT, _IMPERFECT = PERFECT | PERFECT_SH, IMPERFECT | IMPERFECT_SH

_PRONOUNS = ("ي", "نا", "ك", "كي", "كم", "كن", "كو", "ه", "و", "ها", "هم", "هن")
_OBJECTS = ("", "ني", *_PRONOUNS[1:], "لي", "لنا", "لك", "لكم")
_PERFECT_SUBJECTS = ("", "ت", "تي", "نا", "و", "وا", "تو", "توا", "تم", "تمو")
_IMPERFECT_SUBJECTS = ("", "ي", "ين", "و", "وا", "ون")
_PERSONS = ("ا", "ي", "ت", "ن")
_TENSES = ("", "ب", "ح", "ه", "س", "ل", "ك", "عم", "رح")
_LATIN_PARTICLES = ("l", "el", "al", "il", "w", "wl", "wel", "bl", "bel", "l'", "d'")
_SHORTEST_LATIN_STEM = 5  # Below it, a particle and a stem too often spell an English word.

# Letters that dialects and hasty typists swap. Short words have too many neighbours for this.
_SWAPS = [tuple(pair) for pair in ("ذز", "ذد", "ثت", "ظض", "ضظ", "ئي", "ئء", "ؤو", "قگ")]
_SHORTEST_SWAPPED = 4


def _joined(*parts: Iterable[str]) -> list[str]:
    return ["".join(pieces) for pieces in product(*parts)]


def _ways(*groups: tuple[Iterable[str], int]) -> dict[str, int]:
    ways: dict[str, int] = defaultdict(int)
    for affixes, bits in groups:
        for affix in affixes:
            ways[affix] |= bits
    return dict(ways)


_AND = ("", *CONJUNCTIONS)
_VERB_OPENINGS = [*_joined(_TENSES, _PERSONS), "ب", "من"]
_PLAIN_PREFIXES = _ways(
    ([""], ~_IMPERFECT),
    (["و"], ~(_IMPERFECT | AS_LISTED)),
    (["ف"], ~(_IMPERFECT | AS_LISTED | SHORT)),
    (_joined(_AND, ["ب", "ل", "يا"]), NOUN | POSSESSED | ADJECTIVE),
    (_joined(_AND, ARTICLES), SHORT | NOUN | ADJECTIVE),
    (_joined(_AND, _VERB_OPENINGS), _IMPERFECT),
    (_LATIN_PARTICLES, LATIN),
)
NEGATING_PREFIXES = _ways(
    (_joined(_AND, ["ما"]), _PERFECT),
    (_joined(_AND, ["م"]), PERFECT_SH),
    (_joined(_AND, ["ما", "لا"], _VERB_OPENINGS), _IMPERFECT),
    (_joined(_AND, ["م"], _VERB_OPENINGS), IMPERFECT_SH),
    (_joined(_AND, ["مش", "مو", "غير", "الغير"]), ADJECTIVE),
)
PREFIXES = _ways(*(([prefix], bits) for table in (_PLAIN_PREFIXES, NEGATING_PREFIXES)
                   for prefix, bits in table.items()))  # fmt: skip
SUFFIXES = _ways(
    ([""], ~(NEGATED_BY_SH | POSSESSED)),
    (["ه", "ا", "ين", "ون", "ات"], ADJECTIVE),
    (["ا", "ين", "ون", "ات"], NOUN),
    (_joined(["", "ات"], _PRONOUNS), POSSESSED),
    (_joined(_PERFECT_SUBJECTS, _OBJECTS), PERFECT),
    (_joined(_PERFECT_SUBJECTS, _OBJECTS, "ش"), PERFECT_SH),
    (_joined(_IMPERFECT_SUBJECTS, _OBJECTS), IMPERFECT),
    (_joined(_IMPERFECT_SUBJECTS, _OBJECTS, "ش"), IMPERFECT_SH),
)


def stems(word: str, form: str) -> Iterator[tuple[str, int]]:
    """The stems of a listed word, and the ways in which each inflects."""
    if word.isascii():
        if len(word) >= _SHORTEST_LATIN_STEM:
            yield word, LATIN
    elif form == "verb":
        yield (word[1:], _IMPERFECT) if word.startswith("ي") else (word, _PERFECT)
    elif form == "fixed":
        yield word, FIXED
    elif len(word) <= 2:
        yield word, SHORT
    elif form in ("adjective", "comparative"):
        yield word, ADJECTIVE
    elif word.endswith("ه"):  # Ta marbuta opens before a suffix: خدمة, خدمتكم, خدمات.
        yield word, NOUN | POSSESSED
        yield word[:-1] + "ت", POSSESSED
        yield word[:-1] + "ات", NOUN | POSSESSED
    else:
        yield word, NOUN | POSSESSED


def respellings(word: str) -> list[str]:
    """Other common ways to spell a word: لزيز and لديد for لذيذ."""
    if len(word) < _SHORTEST_SWAPPED:
        return []
    return [word.replace(usual, other) for usual, other in _SWAPS if usual in word]
