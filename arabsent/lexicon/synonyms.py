"""The table of words that mean the same in a complaint, and of what part they play in one."""

from functools import cache
from typing import NamedTuple

from arabsent.text.normalizing import normalize
from arabsent.word_lists import cell_items, shipped_rows

_KINDS = ("filler", "whole", "subject", "fault", "virtue", "quality", "vague")
FILLER, WHOLE, SUBJECT, FAULT, VIRTUE, QUALITY, VAGUE = range(len(_KINDS))


class Synonyms(NamedTuple):
    """A row of `synonyms.tsv`."""

    name: str
    kind: int
    about: str


@cache
def synonyms() -> dict[str, Synonyms]:
    """The row of each listed word or pair of words, normalised."""
    table: dict[str, Synonyms] = {}
    for row in shipped_rows("synonyms"):
        words = normalize(cell_items(row["words"]))
        group = Synonyms(words[0], _KINDS.index(row["kind"]), normalize([row["about"]])[0])
        table = dict.fromkeys(words, group) | table
    return table
