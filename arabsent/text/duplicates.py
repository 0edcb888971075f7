"""When two rows are the same text."""

import re
from collections.abc import Sequence

import numpy as np

from arabsent.inputs import Texts, as_texts
from arabsent.text.normalizing import normalize

_LINKS_AND_MENTIONS = re.compile(r"https?://\S+|@\w+")


def duplicate_key(text: str) -> str:
    """A text's letters, without its links and mentions. The suite's frozen splits rest on this."""
    return "".join(filter(str.isalpha, _LINKS_AND_MENTIONS.sub("", text))) or text.strip()


def first_copies(texts: Sequence[str]) -> np.ndarray:
    """For each text, the row of its first copy."""
    first: dict[str, int] = {}
    rows = [first.setdefault(duplicate_key(text), row) for row, text in enumerate(texts)]
    return np.array(rows, dtype=int)


def duplicate_groups(*columns: Texts) -> np.ndarray:
    """Number the rows so that those with a text in common, in any column, share the number.

    Copies have the same letters, either as written or once normalised, so a retweet or a
    stretched word does not hide one.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    forms = [form for texts in map(as_texts, columns) for form in (texts, normalize(texts))]
    size = len(forms[0])
    rows, copies = np.tile(np.arange(size), len(forms)), np.hstack(list(map(first_copies, forms)))
    links = coo_array((np.ones(len(rows)), (rows, copies)), shape=(size, size))
    return connected_components(links, directed=False)[1]
