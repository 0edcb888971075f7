"""How much of a text is Arabizi, without reading it."""

import numpy as np

from arabsent.inputs import Texts, as_texts
from arabsent.text.arabizi.scanning import batches, find_words
from arabsent.text.arabizi.tables import shipped_tables


def count_arabizi(texts: Texts) -> tuple[np.ndarray, np.ndarray]:
    """For each text, how many of its Latin words are Arabizi, and how many are not."""
    tables, counts = shipped_tables(), [np.zeros((0, 2), dtype=np.int64)]
    for batch in batches(as_texts(texts)):
        words = find_words(batch, tables.characters)
        cells = 2 * words.rows + tables.languages.is_arabizi(words)
        counts.append(np.bincount(cells, minlength=2 * len(batch)).reshape(-1, 2))
    foreign, arabizi = np.concatenate(counts).T
    return arabizi, foreign
