"""A key under which words that sound alike meet, however they are spelt."""

import re
import unicodedata
from functools import cache

from arabsent.text.arabizi.alphabet import habits_of
from arabsent.word_lists import cell_items, in_dialects, shipped_rows

_SPELLING = re.compile(r"[cdgkst]h|dj|[3679]'|[\w$]")
_REPEAT = re.compile(r"(.)\1+")


def sound_key(word: str, dialect: str | None = None) -> str:
    """A word's consonants, with a mark for an opening vowel and one for a closing vowel.

    Parameters
    ----------
    word : str
        In Arabizi or in Arabic script.
    dialect : {"levantine", "gulf", "egyptian", "maghrebi"}, optional
        Settles the spellings that dialects disagree on: 4, 8, 9, ch, g and x.

    Examples
    --------
    >>> {sound_key(word) for word in ["7elo", "helou", "7lw", "حلو"]}
    {'hlo'}
    """
    habits_of(dialect)
    plain = unicodedata.normalize("NFKD", word.lower().replace("’", "'").replace("ـ", ""))
    if plain.isdigit():
        return plain
    table = _sounds(dialect)
    sounds = "".join(table.get(spelt, spelt) for spelt in _SPELLING.findall(plain))
    if len(sounds) < 2:
        return sounds
    opening = "a" if sounds[0] == "o" else sounds[0]
    closing = "o" if sounds[-1] in "ow" else "a" if sounds[-1] in "ayh" else ""
    middle = re.sub("[aowy]", "", sounds[1:].rstrip("h"))
    return _REPEAT.sub(r"\1", opening + middle) + closing


@cache
def _sounds(dialect: str | None) -> dict[str, str]:
    """The sound of each spelling. A dialect's own rows come last, and so override the common."""
    rows = in_dialects(shipped_rows("sounds"), dialect or ())
    return {spelt: row["sound"] for row in rows for spelt in cell_items(row["spellings"])}
