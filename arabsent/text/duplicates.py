"""When two rows are the same text."""

import re
from collections.abc import Sequence

import numpy as np

_LINKS_AND_MENTIONS = re.compile(r"https?://\S+|@\w+")


def duplicate_key(text: str) -> str:
    """A text's letters, without its links and mentions. The suite's frozen splits rest on this."""
    return "".join(filter(str.isalpha, _LINKS_AND_MENTIONS.sub("", text))) or text.strip()


def first_copies(texts: Sequence[str]) -> np.ndarray:
    """For each text, the row of its first copy."""
    first: dict[str, int] = {}
    rows = [first.setdefault(duplicate_key(text), row) for row, text in enumerate(texts)]
    return np.array(rows, dtype=int)


def linked_groups(columns: Sequence[Sequence[str]]) -> np.ndarray:
    """Number the rows so that those with a text in common, in any column, share the number."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = len(columns[0])
    rows = np.tile(np.arange(size), len(columns))
    copies = np.concatenate([first_copies(texts) for texts in columns])
    links = coo_array((np.ones(len(rows)), (rows, copies)), shape=(size, size))
    return connected_components(links, directed=False)[1]
