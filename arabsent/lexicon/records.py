"""A match as compiled code reads it: one record with its entry's fields and its own."""

from collections.abc import Sequence

import numpy as np

from arabsent.lexicon.entries import ABUSE_KINDS, FORMS, MARKS, ROLES, Entry
from arabsent.lexicon.kernels import NONE

_ROLES = ("", *ROLES, *MARKS)
(NO_ROLE, AND, CONTRAST, CONCESSION, QUESTION, WISH, THAN, THAN_YOU,
 COMMA, FULL_STOP, QUESTION_MARK) = range(len(_ROLES))  # fmt: skip
NOUN, ADJECTIVE, COMPARATIVE, VERB, FIXED = (1 << bit for bit in range(len(FORMS)))

_OF_THE_ENTRY = [
    ("score", "f8"),
    ("abuse_score", "f8"),
    ("factor", "f8"),
    ("entry", "i4"),
    ("aspect", "i4"),  # Numbers in `Lexicon.aspects`, or NONE.
    ("implied", "i4"),
    ("abuse", "i1"),  # A number in `ABUSE_KINDS`, or NONE.
    ("reach", "i1"),
    ("role", "i1"),
    ("forms", "i1"),
    ("is_own", "?"),  # Whether the user listed it as the name of an aspect.
    ("is_emoji", "?"),
    ("is_latin", "?"),
]
_OF_THE_PLACE = [
    ("negated", "?"),  # By the word itself, as معجبنيش is.
    ("joined", "?"),  # To what precedes it, by an attached و.
    ("is_definite", "?"),
    ("text", "i4"),
    ("start", "i4"),  # In the tokens of the whole batch.
    ("end", "i4"),
]
_OF_THE_GRAMMAR = [
    ("clause", "i4"),  # Both count on through the whole batch.
    ("sentence", "i4"),
    ("first", "i4"),  # Its tokens, with those of its negator and its intensifier.
    ("last", "i4"),
    ("opener", "i1"),  # The role of the word or mark before its clause.
    ("is_judgement", "?"),
    ("force", "f8"),  # Its score, once its context has acted on it.
]
MATCH = np.dtype(_OF_THE_ENTRY + _OF_THE_PLACE + _OF_THE_GRAMMAR, align=True)


def records_of(entries: Sequence[Entry], aspects: Sequence[str]) -> np.ndarray:
    """A record for each entry, which its matches start as copies of."""
    numbers = {"": NONE} | {aspect: number for number, aspect in enumerate(aspects)}
    rows = [
        (
            entry.score,
            entry.abuse_score,
            entry.factor,
            number,
            numbers[entry.aspect],
            numbers.get(entry.implied_aspect, NONE),
            ABUSE_KINDS.index(entry.abuse) if entry.abuse else NONE,
            entry.reach or 0,
            _ROLES.index(entry.role),
            sum(1 << FORMS.index(form) for form in entry.forms),
            False,
            entry.is_emoji,
            entry.term.isascii(),
        )
        for number, entry in enumerate(entries)
    ]
    records = np.zeros(len(rows), MATCH)
    records[[name for name, _ in _OF_THE_ENTRY]] = np.array(rows, _OF_THE_ENTRY)
    return records
