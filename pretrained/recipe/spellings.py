"""Which Arabic words each likely Arabizi spelling stands for."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from arabsent.text.arabizi import romanise
from pretrained.recipe.corpora import training_form

_DIALECTS = ("levantine", "egyptian", "gulf")  # The corpora hold real Maghrebi Arabizi.
_LEAST_COUNT = 4


@dataclass
class Spellings:
    """Sampled spellings, commonest first."""

    latin: list[str]
    arabic: list[str]
    meaning: sparse.csr_matrix  # (latin, arabic); each row adds up to one.
    expected: np.ndarray  # How often each would occur if all the texts were romanised.
    seen: np.ndarray  # How often each really occurs, as Arabizi, English or French.


def sample_spellings(counts: Mapping[str, float], seed: int) -> Spellings:
    """Romanise each Arabic word several times; a common word more often."""
    arabic = [word for word, n in counts.items() if n >= _LEAST_COUNT and "ء" <= word[0] <= "ي"]
    frequency = np.array([counts[word] for word in arabic])
    draws = np.clip(np.sqrt(frequency), 2, 30).astype(int)
    drawn = np.repeat(np.arange(len(arabic)), draws)
    mass = Counter[tuple[str, int]]()
    for dialect in _DIALECTS:
        written = training_form(romanise([arabic[row] for row in drawn], dialect, seed))
        # An article or a conjunction may be written apart; the last part is the word.
        mass.update(zip((text.rpartition(" ")[2] for text in written), drawn.tolist(), strict=True))
    pairs = pd.DataFrame([(*pair, n) for pair, n in mass.items() if pair[0]])
    rows, latin = pd.factorize(pairs[0])
    shares = pairs[2] * (frequency / draws / len(_DIALECTS))[pairs[1]]
    matrix = sparse.csr_matrix((shares, (rows, pairs[1])), (len(latin), len(arabic)))
    expected = np.asarray(matrix.sum(axis=1))[:, 0]
    order = np.argsort(-expected, kind="stable")
    spellings = latin[order].tolist()
    meaning = (sparse.diags(1 / expected) @ matrix)[order].astype(np.float32)
    seen = np.array([counts.get(spelling, 0) for spelling in spellings])
    return Spellings(spellings, arabic, meaning, expected[order], seen)
