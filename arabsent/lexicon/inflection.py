"""Which prefixes and suffixes each kind of word takes, in normalised spelling.

A word matches a term only if all that surrounds the term's stem is a prefix and a suffix that
this kind of stem allows. So كلب is found in يالكلب, and never in كلبش.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from arabsent.word_lists import cell_items, letter_changes, particles, shipped_rows

# The ways to inflect a stem, as bits. A stem, a prefix and a suffix fit if they share one.
# lexicons/README.md says what each is.
_WAYS = ("as_listed", "fixed", "short", "noun", "possessed", "adjective", "perfect", "imperfect",
         "perfect_sh", "imperfect_sh", "latin")  # fmt: skip
(AS_LISTED, FIXED, SHORT, NOUN, POSSESSED, ADJECTIVE, PERFECT, IMPERFECT,
 PERFECT_SH, IMPERFECT_SH, LATIN) = (1 << bit for bit in range(len(_WAYS)))  # fmt: skip
NEGATED_BY_SH = PERFECT_SH | IMPERFECT_SH
_PERFECT, _IMPERFECT = PERFECT | PERFECT_SH, IMPERFECT | IMPERFECT_SH

_SHORTEST_LATIN_STEM = 5  # Below it, a particle and a stem too often spell an English word.
_SWAPS = letter_changes("swaps")
_SHORTEST_SWAPPED = 4  # Shorter words have too many neighbours.


def _affixes(*places: str) -> dict[str, int]:
    """Every affix that the rows of `inflection.tsv` spell out, and the ways that it allows."""
    ways: dict[str, int] = defaultdict(int)
    for row in shipped_rows("inflection"):
        if row["place"] in places:
            bits = sum(1 << _WAYS.index(name) for name in cell_items(row["stems"]))
            for pieces in product(*map(_forms, row["groups"].split())):
                ways["".join(pieces)] |= bits
    return dict(ways)


def _forms(group: str) -> tuple[str, ...]:
    return ("", *particles(group[:-1])) if group.endswith("?") else particles(group)


PREFIXES = _affixes("prefix", "negating prefix")
NEGATING_PREFIXES = _affixes("negating prefix")
SUFFIXES = _affixes("suffix")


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
