"""Which words of the training texts a saved model may spell out.

A word that one text holds may be a name or a secret, however often that text was pasted. A long
number may be a phone, an account or an order, however many texts hold it.
"""

import hashlib
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from arabsent.text.duplicates import duplicate_groups

LONG_NUMBER_DIGITS = 5
HASHED = "#hash:"


def distinct_rows(texts: Sequence[str]) -> np.ndarray:
    """One row for each text, however many copies it has."""
    return np.unique(duplicate_groups(texts), return_index=True)[1]


def has_long_number(word: str) -> bool:
    """Whether a word holds enough digits to be such a number."""
    return not word.isalpha() and sum(map(str.isdigit, word)) >= LONG_NUMBER_DIGITS


def hashed(word: str) -> str:
    """What a model saves in place of a word. It confirms a right guess, but cannot be read."""
    return HASHED + hashlib.blake2b(word.encode(errors="replace"), digest_size=8).hexdigest()


def shared_words(texts: Sequence[str]) -> set[str]:
    """The words, as parted by spaces, that are safe to keep."""
    uses = Counter(chain.from_iterable(set(texts[row].split()) for row in distinct_rows(texts)))
    return {word for word, count in uses.items() if count > 1 and not has_long_number(word)}
